//! The completion scripts of both programs, with Bash's tried in Bash.

#![cfg(all(unix, feature = "tools"))]

use std::process::Command;

const ENGINE: &str = env!("CARGO_BIN_EXE_plyforge");
const TOOLS: &str = env!("CARGO_BIN_EXE_plyforge-tools");

fn printed(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// What Bash offers for the last word of a line.
fn offered(program: &str, line: &str) -> String {
    let script = r#"eval "$("$0" completions bash)"
        COMP_WORDS=($1) COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        function=$(complete -p "$COMP_WORDS" | sed 's/.*-F \([^ ]*\).*/\1/')
        $function "$COMP_WORDS" "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
        echo -n "${COMPREPLY[*]}""#;
    printed("bash", &["-c", script, program, line])
}

#[test]
fn bash_completes_commands_flags_and_games() {
    for (program, line, expected) in [
        (ENGINE, "plyforge pe", "perft"),
        (ENGINE, "plyforge --game y", "yinsh"),
        (ENGINE, "plyforge solve --game fi", "filler"),
        (TOOLS, "plyforge-tools conv", "convert"),
        (TOOLS, "plyforge-tools convert --to js", "jsonl"),
        (TOOLS, "plyforge-tools tune genetic --pop", "--population"),
        (TOOLS, "plyforge-tools tune spsa --game tw", "twistago"),
    ] {
        assert_eq!(offered(program, line), expected, "{line}");
    }
}

#[test]
fn the_other_shells_get_a_script_with_the_commands() {
    for shell in ["zsh", "fish", "elvish", "powershell"] {
        assert!(printed(ENGINE, &["completions", shell]).contains("no-bulk"), "{shell}");
        assert!(printed(TOOLS, &["completions", shell]).contains("opening-moves"), "{shell}");
    }
}
