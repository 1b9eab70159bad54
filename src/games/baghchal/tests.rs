use crate::game::Outcome;
use crate::suite::{position, try_position};

#[test]
fn every_notation_reads_as_ours() {
    let expected = position("baghchal", "startpos moves c3 a5-b5 c5 b5xd5").fen();
    assert_eq!(expected, "3TT/5/2G2/5/T3T g 18 1 0");
    for setup in [
        "T3T/5/5/5/T3T g 20 0 moves C3 a5b5 c5 b5-d5",
        "B3B/5/5/5/B3B G 0 moves G33 B1112 G13 Bx1214#",
        "TXXXT/XXXXX/XXXXX/XXXXX/TXXXT g @20 c0 - #1 moves mC3 mA1B1 mC1 mB1D1(C1)",
        "XXXTT/XXXXX/XXGXX/XXXXX/TXXXT g c1 mB1D1(C1) #t2",
        "3BB/5/2G2/5/B3B G 2",
        "XXXTT/XXXXX/XXGXX/XXXXX/TXXXT g @18 c1 mB1D1(C1)",
    ] {
        assert_eq!(position("baghchal", setup).fen(), expected, "{setup}");
    }
}

#[test]
fn bad_input_is_explained() {
    for (setup, cause) in [
        ("T3T/5/5/5/T4 g 20 0", "four tigers"),
        ("T3T/5/2G2/5/T3T g 20 0", "add up to 20"),
        ("T3T/5/6/5/T3T g 20 0", "rank 3"),
        ("T3T/5/5/5/T3T g 14 6", "no more than 5"),
        ("startpos moves a1", "a1 is not free"),
        ("startpos moves c3 c2", "only goats are dropped"),
        ("startpos moves c3 a1-a3", "no goat to jump"),
        ("startpos moves c3 a1-b1 c3-c4", "after all are dropped"),
        ("startpos moves c3 a1-b1 c4 b1-a2", "not one step along a line"),
    ] {
        let fault = try_position("baghchal", setup).unwrap_err().to_string();
        assert!(fault.contains(cause), "{fault}");
    }
}

#[test]
fn each_ending_has_its_result() {
    for (setup, outcome, ending) in [
        ("TG3/GGGGG/GGGGG/GGGGG/T1T1T t 0 4 0 moves a5xc5", Outcome::Win(1), "five goats taken"),
        ("TTTTG/GGGGG/GGGGG/GGGGG/GGGG1 t 0 0 0", Outcome::Win(0), "the tigers cannot move"),
        ("GGGGG/GGGGG/GGGGG/GGGTT/GGTT1 g 0 0 0", Outcome::Win(1), "the goats cannot move"),
        ("GTGTG/TGG1G/2TGG/GGGGG/GGGGG t 0 2 199 moves a4-a3", Outcome::Draw, "200 moves without a drop or a capture"),
    ] {
        let position = position("baghchal", setup);
        assert_eq!((position.outcome(), position.ending()), (Some(outcome), Some(ending)), "{setup}");
    }
}
