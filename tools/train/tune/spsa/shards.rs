//! SPSA in shards. Its work is its rotations, numbered on through the iterations.
//!
//! An iteration starts from the values that the one before it left, so only one at a time can be shared out, and a
//! shard's note holds those values.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Method, Spsa};
use crate::tools::shards::{Inputs, Job, Merger, Shard, Wanted, print_results};
use crate::tools::train::play::Playground;
use crate::tools::train::pool::Pool;

#[derive(Serialize, Deserialize)]
pub(super) struct Rotation {
    /// The values that the guesses were nudged from.
    values: Vec<f32>,
    lead: f32,
}

impl Spsa<'_> {
    fn job(&self) -> Result<Job> {
        let shared = &self.arguments.shared;
        let mut inputs = Inputs::new(&self.subject.rules)?;
        inputs.add_player(&self.arguments.player)?;
        shared.from.iter().try_for_each(|path| inputs.add_option(Path::new(""), "EvalFile", path))?;
        let recipe = json!({ "subject": self.subject.describe(), "seed": shared.seed, "method": self.recipe() });
        Job::new("tune spsa", recipe, inputs)
    }

    pub(super) fn play_shard(&self, shard: &Shard, output: &mut dyn Write) -> Result<ExitCode> {
        let rounds = self.rounds();
        let numbers = shard.within(0..rounds * u64::from(self.arguments.iterations))?;
        let iteration = numbers.start / rounds;
        let values = match &shard.note {
            Some(note) => note.split(',').map(|value| value.parse().ok()).collect(),
            None => (iteration == 0).then(|| self.first_state()),
        };
        let values = values.filter(|values| self.accepts(values) && (numbers.end - 1) / rounds == iteration);
        let values =
            values.context("a shard lies within one iteration and has its values; take it from --list-shards")?;
        let (_, guesses) = self.guesses(&values, iteration);
        print_results(&self.job()?, output, |print| {
            let play = |playground: &mut Playground, number| {
                Ok((number, self.lead(playground, &guesses, iteration, number % rounds)?))
            };
            let take = |(number, lead)| print(number, Rotation { values: values.clone(), lead });
            Pool::new(Some(1)).run(numbers, play, take)
        })
    }

    pub(super) fn merge(&self, output: &mut dyn Write) -> Result<ExitCode> {
        let (arguments, pool) = (self.arguments, Pool::new(Some(1)));
        let output = &mut *arguments.sharing.report_to(output);
        let ending = arguments.shared.tune(self, self.subject, arguments.iterations, &pool, output);
        match self.merger.lock().take() {
            Some(merger) => merger.finish(ending),
            None => ending,
        }
    }

    /// The leads of an iteration's rotations, unless the shards run out first.
    pub(super) fn merged_leads(&self, values: &[f32], iteration: u64, pool: &Pool) -> Result<Option<Vec<f32>>> {
        let mut merger = self.merger.lock();
        // Only in a step is the folder sure to be locked, and to be this run's.
        let merger = if let Some(merger) = &mut *merger {
            merger
        } else {
            let (sharing, shared) = (&self.arguments.sharing, &self.arguments.shared);
            let backlog = Some(shared.out.join("shards.pending"));
            merger.insert(Merger::open(sharing, self.job()?, backlog, shared.resume, &pool.halt)?)
        };
        let numbers = iteration * self.rounds()..(iteration + 1) * self.rounds();
        let note = &mut |_| Ok(Some(values.iter().map(f32::to_string).collect::<Vec<_>>().join(",")));
        let Some(rotations) = merger.take(Wanted { horizon: numbers.end, numbers, grain: 1, note })? else {
            return Ok(None);
        };
        ensure!(
            rotations.iter().all(|rotation| rotation.values == values),
            "a shard of iteration {} was played from other values than this run's; play the iteration again",
            iteration + 1
        );
        Ok(Some(rotations.iter().map(|rotation| rotation.lead).collect()))
    }
}
