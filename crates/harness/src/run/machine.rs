//! The machine that a run was measured on.

use std::process::Command;
use std::{env, fs, thread};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub cpu: String,
    pub threads: usize,
    pub system: String,
    pub vector_level: String,
}

impl Machine {
    pub(crate) fn this_one(vector_level: &str) -> Self {
        Self {
            cpu: cpu_name().map_or_else(|| "unknown CPU".into(), |name| name.trim().into()),
            threads: thread::available_parallelism().map_or(1, usize::from),
            system: format!("{} {}", env::consts::OS, env::consts::ARCH),
            vector_level: vector_level.into(),
        }
    }
}

fn cpu_name() -> Option<String> {
    match env::consts::OS {
        "macos" => {
            let sysctl = Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]).output();
            String::from_utf8(sysctl.ok()?.stdout).ok()
        }
        "windows" => env::var("PROCESSOR_IDENTIFIER").ok(),
        _ => {
            let info = fs::read_to_string("/proc/cpuinfo").ok()?;
            let line = info.lines().find(|line| line.starts_with("model name"))?;
            Some(line.split_once(':')?.1.into())
        }
    }
}
