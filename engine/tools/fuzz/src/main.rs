//! libFuzzer's entry point. `FUZZ_TARGET` names the target, and all output goes to the working folder. With
//! `FUZZ_SEED` set, it only writes the initial corpus and the dictionary.

#![no_main]

use std::sync::OnceLock;
use std::{env, fs, panic, process};

use anyhow::Context;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use planscope_fuzz::{Effort, Target, dictionary, mutate, seeds};

static TARGET: OnceLock<Target> = OnceLock::new();

fuzz_target!(init: start(), |input: &[u8]| {
    let Some(target) = TARGET.get() else { return };
    // Going on after a panic keeps one shallow fault from hiding all the others.
    if let Err(_payload) = panic::catch_unwind(|| target.run(input, Effort::Sample)) {
        keep_shortest(input);
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let text = std::str::from_utf8(&data[..size]).ok();
    match text.and_then(|text| mutate(text, seed)).filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => fuzzer_mutate(data, size, max_size),
    }
});

thread_local! {
    /// The last panic's source location, in a form fit for a file name, and its message.
    static LAST_PANIC: std::cell::Cell<(String, String)> = const { std::cell::Cell::new((String::new(), String::new())) };
}

fn start() {
    if let Err(error) = set_up() {
        eprintln!("{error:#}");
        process::exit(2);
    }
}

fn set_up() -> anyhow::Result<()> {
    let target: Target = env::var("FUZZ_TARGET").context("FUZZ_TARGET")?.parse()?;
    TARGET.get_or_init(|| target);
    if env::var_os("FUZZ_SEED").is_some() {
        fs::create_dir_all("corpus")?;
        for (index, seed) in seeds(target)?.iter().enumerate() {
            fs::write(format!("corpus/seed-{index}"), seed)?;
        }
        fs::write("dictionary", dictionary(target)?)?;
        process::exit(0);
    }
    panic::set_hook(Box::new(|info| {
        let place = info.location().map(|place| place.to_string().replace(['/', ':'], "-"));
        LAST_PANIC.set((place.unwrap_or_default(), info.to_string()));
    }));
    Ok(())
}

/// Saves the shortest input for each source location that panics.
fn keep_shortest(input: &[u8]) {
    let (place, message) = LAST_PANIC.take();
    let path = format!("faults/panic-{place}");
    if fs::metadata(&path).is_ok_and(|kept| kept.len() <= input.len() as u64) {
        return;
    }
    let written = fs::create_dir_all("faults")
        .and_then(|()| fs::write(&path, input))
        .and_then(|()| fs::write(format!("{path}.message"), &message));
    if written.is_err() {
        eprintln!("{message}");
        process::abort();
    }
}
