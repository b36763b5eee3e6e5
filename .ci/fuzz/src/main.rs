//! One program for all targets, so that it is built once. `FUZZ_TARGET` chooses.
//!
//! A target passes if it returns. It also uses whatever was accepted, since a check that is missing
//! shows only then.

#![no_main]

mod damage;
mod levels;
mod parsers;
mod program;
mod states;

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
        Ok("map") => levels::map,
        Ok("scenario") => levels::scenario,
        Ok("picture") => levels::picture,
        Ok("tiled") => levels::tiled,
        Ok("mesh") => levels::mesh,
        Ok("obj") => levels::obj,
        Ok("gltf") => levels::gltf,
        Ok("xml") => parsers::xml,
        Ok("script") => parsers::script,
        Ok("moves") => parsers::moves,
        Ok("tasks") => parsers::tasks,
        Ok("domain") => parsers::domain,
        Ok("tables") => program::tables,
        Ok("scenes") => program::scenes,
        Ok("states") => states::any,
        other => panic!("FUZZ_TARGET is {other:?}"),
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
