//! Takes the rules out of the Connect Four example, whose `main` needs the tools.

fn main() {
    let example = include_str!("../../../examples/connect4.rs");
    let (start, end) = (example.find("use plyforge").unwrap(), example.find("/// Speaks the protocol").unwrap());
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/connect4.rs", &example[start..end]).unwrap();
}
