//! `train` and networks in EvalFile, as a user meets them.

#![cfg(feature = "tools")]

mod matches_support;
mod support;

use matches_support::{DATA, Scratch};

const GAMES: &str = "selfplay --game baghchal --player 'nodes=60 option.Eval=classic' --noise 0.1";
const POSITION: &str = "position fen 1G1G1/1TTG1/1G1G1/TGGTG/GG3 g 10 0 0";

fn answers(game: &str, file: &str, commands: &str) -> String {
    let input = format!("setoption name Game value {game}\nsetoption name EvalFile value {file}\n{commands}\n");
    support::lines(&support::finish(support::engine(&[]), input.as_bytes())).join("\n")
}

fn held_out_losses(scratch: &Scratch, folder: &str) -> Vec<f64> {
    let checkpoint: serde_json::Value =
        serde_json::from_str(&scratch.read(&format!("{folder}/checkpoint.json"))).unwrap();
    checkpoint["curve"].as_array().unwrap().iter().map(|point| point[1].as_f64().unwrap()).collect()
}

#[test]
fn training_lowers_the_loss_and_the_engine_plays_the_result() {
    let scratch = Scratch::new();
    scratch.run(&format!("{GAMES} --games 100 --out games")).succeeds();
    let run = scratch.run("train --data games --epochs 8 --rate 50 --out first").succeeds();
    assert!(run.output.contains("epoch 8") && scratch.read("first/curve.svg").contains("held out"), "{run:?}");
    let losses = held_out_losses(&scratch, "first");
    assert!(losses[7] < 0.7 * losses[0], "{losses:?}");
    scratch.run("train --data games --epochs 1 --from first/network.nnue --out second").succeeds();
    assert!(held_out_losses(&scratch, "second")[0] < 0.7 * losses[0]);

    let file = scratch.path("first/network.nnue").display().to_string();
    let [trained, built_in] = [&file, "<empty>"].map(|file| answers("baghchal", file, &format!("{POSITION}\neval")));
    assert!(trained.starts_with("Eval nnue gives") && trained != built_in, "{trained}");
    let score = |answer: &str| answer.split(' ').nth(3).unwrap().parse::<i32>().unwrap();
    scratch.run("train --data games --epochs 8 --rate 50 --out first --resume --scale 0.5").succeeds();
    let halved = score(&answers("baghchal", &file, &format!("{POSITION}\neval")));
    assert!(halved != 0 && (2 * halved - score(&trained)).abs() <= 3, "{halved} against {trained}");
    assert!(answers("yinsh", &file, "go depth 1").contains("the EvalFile is for baghchal, not yinsh"));
    assert!(answers("baghchal", &file, "setoption name Eval value tuned\neval").contains("for Eval nnue, not tuned"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_training_goes_on_to_the_same_network() {
    use matches_support::{Run, wait_until};
    use std::process::Command;
    use std::time::Instant;

    let scratch = Scratch::new();
    scratch.run(&format!("{GAMES} --games 40 --out games")).succeeds();
    let train = "train --data games --epochs 30";
    let began = Instant::now();
    scratch.run(&format!("{train} --out whole")).succeeds();
    // No machine's speed is known, so the wait is adjusted until the interrupt falls between the first and last epoch.
    let mut wait = began.elapsed() / 4;
    let interrupted = (0..20).find_map(|_| {
        let _ = std::fs::remove_dir_all(scratch.path("parts"));
        let child = scratch.start(&format!("{train} --out parts"));
        wait_until("it has begun", || scratch.path("parts/.lock").exists());
        std::thread::sleep(wait);
        assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
        let (run, epochs) = (Run::of(child), held_out_losses(&scratch, "parts").len());
        wait = if epochs == 0 { wait * 3 / 2 } else { wait / 2 };
        (1..30).contains(&epochs).then_some(run)
    });
    let run = interrupted.expect("no interrupt has ended the training early");
    assert!(run.status == Some(130) && run.output.contains("add --resume"), "{run:?}");
    scratch.run(&format!("{train} --out parts")).fails_with("--resume");
    scratch.run("train --data games --epochs 31 --out parts --resume").fails_with("epochs: 30 there, 31 here");
    scratch.run(&format!("{train} --out parts --resume")).succeeds();
    let [whole, parts] = ["whole", "parts"].map(|run| std::fs::read(scratch.path(run).join("network.nnue")).unwrap());
    assert!(whole == parts);
}

#[test]
fn wrong_input_is_refused_with_the_cause() {
    let scratch = Scratch::new();
    for (spec, name) in [("baghchal", "goats"), ("yinsh", "rings")] {
        scratch.run(&format!("selfplay --game {spec} --player nodes=1 --games 1 --out {name}")).succeeds();
    }
    let network = std::fs::read(format!("{DATA}/training/baghchal-1.nnue")).unwrap();
    scratch.write("whole.nnue", &network);
    scratch.write("cut.nnue", &network[..network.len() / 2]);
    for (arguments, cause) in [
        ("train --data goats", "too few positions"),
        ("train --data goats rings", "holds games of yinsh, not of baghchal"),
        ("train --data goats --from cut.nnue", "cut off"),
        ("train --data rings --from whole.nnue", "no network for yinsh"),
        ("train --data rings --tables .", "yinsh has none"),
        ("train --data goats --tables .", "no Bagh-Chal tables"),
        ("tune gradient --data goats --eval nnue", "`train` fits a network"),
    ] {
        scratch.run(&format!("{arguments} --out run")).fails_with(cause);
    }
    let small = format!("twistago:board={DATA}/twistago-1.board");
    let answer = answers(&small, "<empty>", "setoption name Eval value nnue\ngo depth 1");
    assert!(answer.contains("no Eval nnue for this board") && answer.contains("bestmove"), "{answer}");
}

/// A network is of use only with the inputs that it was trained on, so the scores must never change.
#[test]
fn networks_of_the_first_format_still_give_their_scores() {
    for row in std::fs::read_to_string(format!("{DATA}/training/network_scores.tsv")).unwrap().lines().skip(1) {
        let [game, fen, score] = row.split('\t').collect::<Vec<_>>().try_into().unwrap();
        let answer = answers(game, &format!("{DATA}/training/{game}-1.nnue"), &format!("position fen {fen}\neval"));
        assert!(answer.starts_with(&format!("Eval nnue gives {score} cp")), "{row}: {answer}");
    }
}
