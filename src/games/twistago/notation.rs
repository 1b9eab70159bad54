//! Moves as text, why one is illegal, and the board drawn for people.

use std::fmt::Write;

use super::board::Twistago;
use super::circle::Circle;
use super::squares::{Point, bit};
use super::state::{HOME, SUNK, State};
use crate::game::{Derived, InputError, Move, quoted, refuse};

impl Twistago {
    pub(super) fn word(&self, state: &State, action: Move) -> String {
        let steps = self.play(&mut { *state }, action);
        let [first, second] = steps.spins.map(|circle| circle.map(|circle| circle.squares[0]));
        let parts = [("", first), ("+", second), ("^", steps.beam), ("@", steps.rescue)];
        parts
            .into_iter()
            .filter_map(|(mark, square)| Some(format!("{mark}{}", self.point(square?))))
            .collect::<Vec<_>>()
            .concat()
    }

    pub(super) fn read_move(&self, state: &State, word: &str) -> Result<Move, InputError> {
        if let Some(action) = self.legal_moves(state).into_iter().find(|&action| self.word(state, action) == word) {
            return Ok(action);
        }
        self.check_parts(state, word)?;
        refuse!("a move is written like c3, c3+b4, d4+d4^c2@e4 or @e4")
    }

    pub(super) fn drawing(&self, state: &State) -> String {
        let mut text = String::new();
        for rank in (0..self.ranks).rev() {
            let cells: String = (0..self.files).map(|file| self.cell(state, Point { rank, file })).collect();
            _ = writeln!(text, "{:>2} {}", rank + 1, cells.trim_end());
        }
        text.push_str("   ");
        text.extend(('a'..='z').take(self.files.into()).flat_map(|letter| [' ', ' ', letter]));
        for (seat, crew) in self.crews.iter().enumerate() {
            let (home, sunk, held) = (state.home[seat], state.sunk[seat], state.held[seat]);
            let commander = match state.commander[seat] {
                HOME => "home".to_owned(),
                SUNK => "sunk".to_owned(),
                square => format!("on {}", self.point(square)),
            };
            _ = write!(text, "\n{}: {home} home, {sunk} sunk, cores {held}, commander {commander}", crew.colour.name());
        }
        _ = write!(text, "\ncores in the hole: {}", state.cores_in_hole);
        text
    }

    pub(super) fn why_over(&self, state: &State) -> &'static str {
        match state.mover() {
            _ if state.quiet >= self.quiet_limit() => "50 rounds in which no piece came home",
            seat if state.sunk[seat] == 0 => "a whole crew is home",
            _ => "the seat to act has no move",
        }
    }

    /// Three characters.
    fn cell(&self, state: &State, point: Point) -> String {
        let Some(square) = self.square(point) else { return "   ".into() };
        let mothership = self.motherships.iter().find(|&&(_, at)| at == square).map(|(colour, _)| colour.capital());
        match (mothership, self.letter_on(state, square)) {
            (Some(owner), Some(letter)) => format!("*{owner}{letter}"),
            (Some(owner), None) => format!(" *{owner}"),
            (None, letter) => format!("  {}", letter.unwrap_or(if self.hole & bit(square) == 0 { '.' } else { '#' })),
        }
    }

    /// Walks through a turn as it is written, and names the first rule that it breaks.
    fn check_parts(&self, before: &State, word: &str) -> Result<(), InputError> {
        let split = |text, mark| str::split_once(text, mark).map_or((text, None), |(rest, part)| (rest, Some(part)));
        let (word, rescue) = split(word, '@');
        let (word, beam) = split(word, '^');
        let (first, second) = split(word, '+');
        let (mut state, mover) = (*before, before.mover());
        match (first, second.or(beam)) {
            ("", None) if state.pieces[mover] == 0 => {}
            ("", _) => refuse!("a turn starts with a spin, unless the mover has no piece on the board"),
            _ => self.check_spins(&mut state, first, second)?,
        }
        let must_beam = state.others_sunk() > before.others_sunk() && state.ordinary(mover) != 0;
        match beam.map(|name| self.named_square(name)).transpose()? {
            None if must_beam => refuse!("it sinks an opponent's piece, so it must beam a piece home with ^"),
            Some(_) if !must_beam => refuse!("only a turn that sinks an opponent's piece beams an ordinary piece home"),
            Some(square) if state.ordinary(mover) & bit(square) == 0 => {
                refuse!("the mover has no ordinary piece on {} after the spins", self.point(square))
            }
            Some(square) => state.beam(square),
            None => {}
        }
        match rescue.map(|name| self.named_square(name)).transpose()? {
            Some(_) if before.sunk[mover] == 0 => refuse!("the mover has no piece that was sunk before this turn"),
            Some(_) if state.held[mover] == 0 => refuse!("the mover has no core to pay for a rescue"),
            Some(square) if self.rescue & !state.occupied() & bit(square) == 0 => {
                refuse!("{} is not a free rescue square", self.point(square))
            }
            _ => Ok(()),
        }
    }

    fn check_spins(&self, state: &mut State, first: &str, second: Option<&str>) -> Result<(), InputError> {
        let (mover, circle) = (state.mover(), self.named_circle(first)?);
        if circle.mask & state.pieces[mover] == 0 {
            refuse!("circle {first} holds no {} piece", self.crews[mover].colour.name());
        }
        let commander_moves = circle.mask & state.commander_square(mover) != 0;
        state.spin(self, circle);
        if let Some(second) = second {
            let circle = self.named_circle(second)?;
            if !commander_moves {
                refuse!("only a spin that moves the commander earns a second");
            }
            if circle.mask & state.commander_square(mover) == 0 {
                refuse!("circle {second} does not hold the commander after the first spin");
            }
            state.spin(self, circle);
        }
        Ok(())
    }

    fn named_square(&self, name: &str) -> Result<u8, InputError> {
        let square = Point::parse(name).and_then(|point| self.square(point));
        square.ok_or_else(|| InputError(format!("{} is not a square of the board", quoted(name))))
    }

    fn named_circle(&self, name: &str) -> Result<&Circle, InputError> {
        let corner = self.named_square(name)?;
        let circle = self.circles.iter().find(|circle| circle.squares[0] == corner);
        circle.ok_or_else(|| InputError(format!("no circle has {name} as its lower left square")))
    }
}
