//! Games for the bindings' tests: Connect Four, and one whose rules panic.

include!(concat!(env!("OUT_DIR"), "/connect4.rs"));

/// Take one or two sticks. No game reaches thirteen of them, but a FEN can.
#[derive(Default)]
struct Brittle;

impl Rules for Brittle {
    type State = (u16, usize);

    const NAME: &str = "brittle";

    fn start(&self) -> Self::State {
        (7, 0)
    }

    fn seat(&self, &(_, seat): &Self::State) -> usize {
        seat
    }

    fn outcome(&self, &(left, seat): &Self::State) -> Option<Outcome> {
        (left == 0).then_some(Outcome::Win(1 - seat))
    }

    fn moves(&self, &(left, _): &Self::State, visit: impl FnMut(u16)) {
        (1..=left.min(2)).for_each(visit);
    }

    fn apply(&self, state: &mut Self::State, taken: u16) {
        assert!(state.0 != 13, "thirteen is unlucky");
        *state = (state.0 - taken, 1 - state.1);
    }

    fn write_move(&self, _: &Self::State, taken: u16) -> String {
        format!("x{taken}")
    }

    fn write_fen(&self, &(left, seat): &Self::State) -> String {
        format!("{left} {seat}")
    }

    fn read_fen(&self, fen: &str) -> Result<Self::State, String> {
        match fen.split_once(' ').map(|(left, seat)| (left.parse(), seat.parse())) {
            Some((Ok(left), Ok(seat @ 0..2))) => Ok((left, seat)),
            _ => Err("give the sticks and the seat".into()),
        }
    }
}

fn games() -> Result<Registry, RulesError> {
    Registry::of::<ConnectFour>()?.with::<Brittle>()
}

plyforge_bindings::export!(games());
