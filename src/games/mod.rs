//! The built-in games. They use nothing that a game in another crate could not.

use crate::Definition;

macro_rules! games {
    ($($folder:ident: $($definition:ident),+;)*) => {
        $(pub mod $folder;)*

        /// The first is the one that an engine starts with.
        pub const BUILT_IN: &[Definition] = &[$($($folder::$definition),+),*];
    };
}

games! {
    yinsh: YINSH;
    baghchal: BAGH_CHAL;
    annexation: ANNEXATION, FILLER;
    twistago: TWISTAGO;
}
