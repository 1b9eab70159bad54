//! The built-in games, packaged as any other game is.

plyforge_bindings::export!(Ok(plyforge::Registry::built_in()));
