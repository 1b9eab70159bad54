//! The `sprt` command: a match's statistics from its counts.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::report::rounded;
use super::strength::Strength;
use super::tally::{Results, Standing};
use crate::tools::statistics::{Model, Samples, Sprt};

#[derive(clap::Args)]
pub(crate) struct SprtArguments {
    /// How many pairs of games brought the candidate 0, 0.5, 1, 1.5 and 2 points
    #[arg(long, value_name = "N,N,N,N,N", value_parser = parse_pairs, allow_hyphen_values = true)]
    pairs: [u64; 5],
    /// The gain that should fail
    #[arg(long, allow_negative_numbers = true)]
    elo0: f64,
    /// The gain that should pass
    #[arg(long, allow_negative_numbers = true)]
    elo1: f64,
    /// What the bounds measure
    #[arg(long, value_enum, default_value_t)]
    model: Model,
}

/// Also takes the counts as other runners print them: `[1, 2, 3, 4, 5]`.
fn parse_pairs(text: &str) -> Result<[u64; 5]> {
    let counts = text.trim().trim_matches(['[', ']']).split(',').map(|count| count.trim().parse().ok());
    let counts = counts.collect::<Option<Vec<u64>>>().and_then(|counts| counts.try_into().ok());
    counts.context("give five whole numbers, from the worst pairs to the best")
}

impl SprtArguments {
    pub fn run(&self, output: &mut dyn Write) -> Result<ExitCode> {
        let samples = Samples::from_pairs(self.pairs);
        ensure!(samples.count() > 0, "there are no pairs to judge");
        let (llr, elo) = (Sprt::new(self.model, self.elo0, self.elo1, 2)?.llr(&samples), samples.elo());
        writeln!(output, "model {}", self.model)?;
        writeln!(output, "llr {}", rounded(llr, 4))?;
        if elo.error.is_finite() && elo.value.is_finite() {
            writeln!(output, "elo {} +/- {:.4}", rounded(elo.value, 4), elo.error)?;
        } else {
            writeln!(output, "elo {}", Strength::of(&Standing { results: Results::default(), samples }).elo_text(4))?;
        }
        writeln!(output, "verdict {}", Sprt::verdict(llr))?;
        Ok(ExitCode::SUCCESS)
    }
}
