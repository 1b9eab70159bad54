//! Positions as text, and the checks that one is possible.

use super::board::Twistago;
use super::squares::{Colour, Point, bit};
use super::state::{HOME, SUNK, State};
use crate::game::{InputError, Rules, Seat, pack_runs, quoted, refuse, unpack_runs};

impl Twistago {
    pub(super) fn parse_fen(&self, fen: &str) -> Result<State, InputError> {
        let [rows, side, home, sunk, cores, quiet] = fen.split(' ').collect::<Vec<_>>()[..] else {
            refuse!(
                "it needs six fields: the ranks, the colour to act, pieces home, pieces sunk, cores held and quiet turns"
            );
        };
        let mut reader =
            Reader { game: self, state: State { commander: [SUNK; 4], ..State::default() }, commanders: [0; 4] };
        reader.read_rows(rows)?;
        reader.state.seat = match side.chars().collect::<Vec<_>>()[..] {
            [letter] => self.seat_of(letter)? as u8,
            _ => refuse!("the colour to act is one letter, not {}", quoted(side)),
        };
        reader.state.home = reader.read_list(home, Some(HOME)).map_err(|error| error.within("pieces home"))?;
        reader.state.sunk = reader.read_list(sunk, Some(SUNK)).map_err(|error| error.within("pieces sunk"))?;
        reader.state.held = reader.read_list(cores, None).map_err(|error| error.within("cores held"))?;
        reader.state.quiet = match quiet.parse() {
            Ok(turns) if turns <= self.quiet_limit() => turns,
            _ => refuse!(
                "the turns since a piece came home must be from 0 to {}, not {}",
                self.quiet_limit(),
                quoted(quiet)
            ),
        };
        reader.finish()
    }

    pub(super) fn fen(&self, state: &State) -> String {
        let letter = |point| self.square(point).and_then(|square| self.letter_on(state, square)).unwrap_or('.');
        let row = |rank| pack_runs((0..self.files).map(|file| letter(Point { rank, file })));
        let rows: Vec<String> = (0..self.ranks).rev().map(row).collect();
        let [home, sunk, cores] = self.lists(state);
        format!(
            "{} {} {home} {sunk} {cores} {}",
            rows.join("/"),
            self.crews[state.mover()].colour.letter(),
            state.quiet
        )
    }

    /// The pieces home, the pieces sunk and the cores held.
    fn lists(&self, state: &State) -> [String; 3] {
        [(state.home, Some(HOME)), (state.sunk, Some(SUNK)), (state.held, None)].map(|(counts, place)| {
            let letters = self.crews.iter().enumerate().flat_map(|(seat, crew)| {
                let leads = place == Some(state.commander[seat]);
                (0..counts[seat])
                    .map(move |index| if leads && index == 0 { crew.colour.capital() } else { crew.colour.letter() })
            });
            Some(letters.collect::<String>()).filter(|list| !list.is_empty()).unwrap_or_else(|| "-".into())
        })
    }

    pub(super) fn letter_on(&self, state: &State, square: u8) -> Option<char> {
        match (0..self.seats()).find(|&seat| state.pieces[seat] & bit(square) != 0) {
            Some(seat) if state.commander[seat] == square => Some(self.crews[seat].colour.capital()),
            Some(seat) => Some(self.crews[seat].colour.letter()),
            None => (state.cores & bit(square) != 0).then_some('o'),
        }
    }

    fn seat_of(&self, letter: char) -> Result<Seat, InputError> {
        let Some(colour) = Colour::from_letter(letter) else {
            refuse!("{} is not the letter of a colour", quoted(&letter.to_string()));
        };
        match self.crews.iter().position(|crew| crew.colour == colour) {
            Some(seat) => Ok(seat),
            None => refuse!("{} has no seat with players={}", colour.name(), self.seats()),
        }
    }
}

struct Reader<'a> {
    game: &'a Twistago,
    state: State,
    /// How many commanders each seat has had so far.
    commanders: [usize; 4],
}

impl Reader<'_> {
    fn read_rows(&mut self, rows: &str) -> Result<(), InputError> {
        let (ranks, found) = (self.game.ranks, rows.split('/').count());
        if found != usize::from(ranks) {
            refuse!("it has {found} ranks and needs {ranks}");
        }
        for (rank, row) in (0..ranks).rev().zip(rows.split('/')) {
            let letters =
                unpack_runs(row, self.game.files.into()).map_err(|error| error.within(format!("rank {}", rank + 1)))?;
            for (file, letter) in (0..).zip(letters).filter(|&(_, letter)| letter != '.') {
                let point = Point { rank, file };
                self.place(point, letter).map_err(|error| error.within(point))?;
            }
        }
        Ok(())
    }

    fn place(&mut self, point: Point, letter: char) -> Result<(), InputError> {
        let Some(square) = self.game.square(point) else { refuse!("it is off the board and must be empty") };
        if self.game.hole & bit(square) != 0 {
            refuse!("it is in the black hole and must be empty");
        }
        if letter.eq_ignore_ascii_case(&'o') {
            self.state.cores |= bit(square);
            return Ok(());
        }
        let seat = self.note_piece(letter, Some(square))?;
        if square == self.game.crews[seat].mothership {
            refuse!("a piece on its own mothership belongs among the pieces home");
        }
        self.state.pieces[seat] |= bit(square);
        Ok(())
    }

    /// The seat of a letter. A capital puts its commander at `place`, where the letters stand for pieces.
    fn note_piece(&mut self, letter: char, place: Option<u8>) -> Result<Seat, InputError> {
        let seat = self.game.seat_of(letter)?;
        if let Some(place) = place.filter(|_| letter.is_ascii_uppercase()) {
            self.state.commander[seat] = place;
            self.commanders[seat] += 1;
        }
        Ok(seat)
    }

    fn read_list(&mut self, list: &str, place: Option<u8>) -> Result<[u8; 4], InputError> {
        let mut counts = [0_u8; 4];
        for letter in list.chars().filter(|_| list != "-") {
            let seat = self.note_piece(letter, place)?;
            let Some(count) = counts[seat].checked_add(1) else { refuse!("there are more than the game has") };
            counts[seat] = count;
        }
        Ok(counts)
    }

    fn finish(self) -> Result<State, InputError> {
        let Self { game, state, commanders } = self;
        for (seat, crew) in game.crews.iter().enumerate() {
            let (name, wanted) = (crew.colour.name(), crew.start.count_ones());
            let found = state.pieces[seat].count_ones() + u32::from(state.home[seat]) + u32::from(state.sunk[seat]);
            if commanders[seat] != 1 {
                refuse!("{name} has {} commanders and needs one", commanders[seat]);
            }
            if found != wanted {
                refuse!("{name} has {found} pieces on the board, home and sunk, and needs {wanted}");
            }
        }
        let (all, seen) =
            (game.cores.count_ones(), state.cores.count_ones() + state.held.map(u32::from).iter().sum::<u32>());
        match all.checked_sub(seen) {
            Some(rest) => Ok(State { cores_in_hole: rest as u8, ..state }),
            None => refuse!("it has {seen} cores, and the game only {all}"),
        }
    }
}
