//! `plyforge-tools`: matches, records and protocol checks.

fn main() -> std::process::ExitCode {
    plyforge::tools::run(&plyforge::Registry::built_in())
}
