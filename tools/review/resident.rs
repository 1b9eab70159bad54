//! An engine in this process, for places that cannot start another.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;

use super::{Adviser, Findings, Listener, Question};
use crate::Engine;
use crate::protocol::{Command, Reply};

type Files = BTreeMap<String, String>;

pub(crate) struct Resident {
    engine: Engine,
    /// Those of the game, which are all that the engine can read.
    files: Arc<Mutex<Files>>,
    /// The options that it was last given.
    options: Vec<(&'static str, String)>,
}

impl Resident {
    pub fn new(engine: Engine) -> Self {
        let files = Arc::new(Mutex::new(Files::new()));
        let known = Arc::clone(&files);
        let read = move |path: &str| Ok(known.lock().get(path).ok_or(ErrorKind::NotFound)?.clone().into_bytes());
        Self { engine: engine.with_files(read), files, options: Vec::new() }
    }

    fn set_up(&mut self, &Question { game, level, skill_level, seed, lines, .. }: &Question) -> Result<()> {
        let options = vec![
            ("Game", game.rules.spec.to_string()),
            ("Level", level.into()),
            ("Skill Level", skill_level.to_string()),
            ("Seed", seed.to_string()),
        ];
        // Setting the game empties the table, so that a weak level does not profit from a strong one.
        if std::mem::take(&mut self.options) != options || *self.files.lock() != game.rules.files {
            self.files.lock().clone_from(&game.rules.files);
            options.iter().try_for_each(|(name, value)| self.engine.set_option(name, value))?;
        }
        self.options = options;
        Ok(self.engine.set_option("MultiPV", &lines.to_string())?)
    }
}

impl Adviser for Resident {
    fn ask(&mut self, question: &Question, listener: &dyn Listener) -> Result<(String, Findings)> {
        self.set_up(question)?;
        let (fen, moves) = (question.game.fen.clone(), question.moves.to_vec());
        let (mut findings, mut best, mut refusal) = (Findings::default(), None, None);
        self.engine.execute(&Command::Position { fen, moves }.to_string(), |line| refusal = Some(line.to_owned()));
        if let Some(refusal) = refusal {
            bail!("the engine refuses the position: {refusal}");
        }
        let lines = question.lines.min(self.engine.position().legal_moves().len()) as u64;
        listener.begin();
        self.engine.execute(&Command::Go(Box::new(question.go.clone())).to_string(), |line| match Reply::parse(line) {
            Reply::Info(info) => {
                let is_last = info.rank == Some(lines);
                findings.note(*info);
                if is_last {
                    listener.hear(&findings);
                }
            }
            Reply::BestMove { best: word, .. } => best = word,
            _ => {}
        });
        Ok((best.context("the engine has no move in an unfinished game")?, findings))
    }
}
