#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(plyforge::tools::fuzzing::shards(bytes)));
