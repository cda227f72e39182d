//! The `sudex` binary.

fn main() -> std::process::ExitCode {
    sudex_cli::run(std::env::args_os()).into()
}
