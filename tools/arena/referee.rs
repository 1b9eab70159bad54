//! Plays games between engines by the library's rules.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::schedule::Fixture;
use super::session::{Answer, Failure, Fault, Session, Venue};
use crate::Position;
use crate::game::{Outcome, Seat};
use crate::tools::limit::{Clock, Limit};
use crate::tools::openings::Start;
use crate::tools::process::excerpt;
use crate::tools::records::{Ending, GameRecord, MoveRecord};

/// Plays one game at a time, and keeps the engines running from one to the next.
pub(crate) struct Referee<'a> {
    venue: &'a Venue<'a>,
    /// In the order of the seats. An engine that holds several seats runs once for each.
    sessions: Vec<Session<'a>>,
}

impl<'a> Referee<'a> {
    pub fn new(venue: &'a Venue<'a>) -> Self {
        Self { venue, sessions: Vec::new() }
    }

    /// Returns no record if the match was halted first, and an error if it cannot go on.
    pub fn play(&mut self, fixture: &Fixture, start: &Start) -> Result<Option<GameRecord>> {
        if !self.seat_engines(fixture, start)? {
            return Ok(None);
        }
        let mut game = GameInPlay::new(start, &self.sessions);
        let ending = match game.play_out(&mut self.sessions, start) {
            Ok(()) => game.ending(),
            Err((_, Failure::Halted)) => return Ok(None),
            // The signal may have reached the engine too, and be what made it fail.
            Err(_) if self.venue.halt.is_raised() => return Ok(None),
            Err((seat, Failure::Refused(cause))) => {
                return Err(anyhow!("{} {cause}", self.sessions[seat].entrant.name));
            }
            Err((seat, Failure::Forfeit(fault, reason))) => game.forfeit(seat, fault, reason),
        };
        let players = self.sessions.iter().map(|session| session.participant(start)).collect();
        if let Some(offender) = ending.offender {
            // Nothing that it says can be trusted now, so the next game starts it afresh.
            self.sessions.remove(offender - 1);
        }
        Ok(Some(GameRecord {
            version: GameRecord::VERSION,
            game: Some(fixture.game + 1),
            round: Some(fixture.round + 1),
            spec: start.rules.spec.to_string(),
            files: start.rules.files.clone(),
            players,
            opening: start.opening.clone(),
            moves: game.moves,
            ending: Some(ending),
            ..GameRecord::default()
        }))
    }

    /// Returns whether all are seated, which they are unless the match was halted.
    fn seat_engines(&mut self, fixture: &Fixture, start: &Start) -> Result<bool> {
        let mut idle = std::mem::take(&mut self.sessions);
        let mut take = |&entrant: &usize| {
            let name = &self.venue.entrants[entrant].name;
            idle.iter().position(|session| session.entrant.name == *name).map(|index| idle.remove(index))
        };
        let running: Vec<_> = fixture.seating.iter().map(&mut take).collect();
        idle.into_iter().for_each(Session::quit);
        for (session, &entrant) in running.into_iter().zip(&fixture.seating) {
            let session = match session {
                Some(session) => Some(session),
                None => Session::open(self.venue, entrant, &start.rules)?,
            };
            let Some(mut session) = session else { return Ok(false) };
            session.label(fixture.game + 1, self.sessions.len() + 1);
            self.sessions.push(session);
        }
        Ok(true)
    }

    pub fn dismiss(self) {
        self.sessions.into_iter().for_each(Session::quit);
    }
}

struct GameInPlay {
    position: Position,
    /// Every move so far, the opening's included.
    words: Vec<String>,
    moves: Vec<MoveRecord>,
    clocks: Vec<Option<Clock>>,
}

impl GameInPlay {
    fn new(start: &Start, sessions: &[Session]) -> Self {
        let clock = |session: &Session| match session.entrant.limit {
            Limit::Clock(control) => Some(Clock::new(control)),
            _ => None,
        };
        let clocks = sessions.iter().map(clock).collect();
        Self { position: start.position.clone(), words: start.opening.moves.clone(), moves: Vec::new(), clocks }
    }

    fn play_out(&mut self, sessions: &mut [Session], start: &Start) -> Result<(), (Seat, Failure)> {
        for (seat, session) in sessions.iter_mut().enumerate() {
            session.new_game(start).map_err(|failure| (seat, failure))?;
        }
        while self.position.outcome().is_none() {
            let seat = self.position.seat();
            let answer = sessions[seat].think(&self.words, seat, &self.clocks);
            answer.and_then(|answer| self.play(seat, answer)).map_err(|failure| (seat, failure))?;
        }
        Ok(())
    }

    fn play(&mut self, seat: Seat, answer: Answer) -> Result<(), Failure> {
        let Answer { report, elapsed } = answer;
        let illegal = |why: &str| Failure::Forfeit(Fault::Illegal, format!("played {}: {why}", excerpt(&report.word)));
        let action = match self.position.read_word(&report.word).as_deref() {
            Ok(&[action]) => action,
            Ok(_) => return Err(illegal("that is more than one move")),
            Err(error) => return Err(illegal(&error.to_string())),
        };
        let word = self.position.write_move(action);
        let (legal, time) = (self.position.legal_moves().len(), milliseconds(elapsed));
        self.words.push(word.clone());
        self.moves.push(MoveRecord { word, seat: Some(seat + 1), legal: Some(legal), time: Some(time), ..report });
        self.position.play_unchecked(action);
        if let Some(clock) = &mut self.clocks[seat] {
            clock.charge(elapsed);
        }
        Ok(())
    }

    fn ending(&self) -> Ending {
        let winner = match self.position.outcome() {
            Some(Outcome::Win(seat)) => Some(seat + 1),
            _ => None,
        };
        let (cause, reason) = (Ending::BY_THE_RULES.to_owned(), self.position.ending().unwrap_or_default().to_owned());
        Ending { winner, cause, reason, scores: self.position.scores(), ..Ending::default() }
    }

    /// With more than two seats nobody wins, and the others share the point.
    fn forfeit(&self, seat: Seat, fault: Fault, reason: String) -> Ending {
        let winner = (self.position.seats() == 2).then(|| 2 - seat);
        let (cause, scores) = (fault.name().to_owned(), self.position.scores());
        Ending { winner, cause, offender: Some(seat + 1), reason, scores, ..Ending::default() }
    }
}

/// To the microsecond, which keeps records short.
fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
