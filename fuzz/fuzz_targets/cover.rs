//! Any bytes are an exact-cover instance or an error that is safe to show, in every format.

#![no_main]

use libfuzzer_sys::fuzz_target;
use sudex_cover::{Format, Instance};

fuzz_target!(|bytes: &[u8]| {
    for format in [None, Some(Format::Dlx), Some(Format::Matrix), Some(Format::Csv)] {
        if let Err(error) = Instance::load(bytes, format) {
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
        }
    }
});
