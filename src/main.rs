//! The engine.

fn main() -> std::process::ExitCode {
    plyforge::run(plyforge::Registry::built_in())
}
