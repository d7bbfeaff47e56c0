//! Output that went through a terminal, a CI log or a comment reads the same as clean output, also once trimmed.

use crate::support::*;

const SAMPLES: [&str; 7] = [PLAN, APPLY, OLD_PLAN, PLAN_LOG, APPLY_LOG, PLAN_GRAPH, CHANGE_SET];

#[track_caller]
fn assert_same(samples: &[&str], way: impl Fn(&str) -> String) {
    for sample in samples {
        let saved = way(sample);
        let (clean, plan) = (outline(&read(sample)), read(&saved));
        let trimmed = planscope_import::trimmed(&plan).unwrap();
        for (got, text) in [(outline(&plan), &saved), (outline(&read(&trimmed)), &trimmed)] {
            let difference = clean.lines().chain([""]).zip(got.lines().chain([""])).find(|(a, b)| a != b);
            assert_eq!(difference, None, "{}", text.chars().take(300).collect::<String>());
        }
    }
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(number, line)| change(number, line) + "\n").collect()
}

#[test]
fn line_endings_and_noise() {
    assert_same(&SAMPLES, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_same(&SAMPLES, |text| text.replace('\n', "\r"));
    assert_same(&SAMPLES, |text| {
        format!("$ make plan\n{{\"step\": 1}}\n[INFO] go\n\n{text}\n\nDone {{in 3s}}\n")
    });
    assert_same(&SAMPLES, |text| each_line(text, |_, line| format!("    {line}")));
    assert_same(&[PLAN, PLAN_GRAPH, CHANGE_SET], |text| {
        text.replace(' ', "\u{a0}").replace("a\u{a0}b", "a b")
    });
}

#[test]
fn prefixes() {
    for prefix in [
        "2026-01-31T12:00:0N.1234567Z ",
        "2026-01-31T12:00:0N.123456Z 01O ",
        "[2026-01-31T12:00:0N.123Z] ",
        "12:00:0N  ",
        "plan\tRun tofu\t2026-01-31T12:00:0N.1234567Z ",
        "12:00:0N.123 STDOUT terraform: ",
        "\x1b[0;90m12:00:0N.123\x1b[0m STDOUT [live/vpc] \x1b[0;36mtofu: \x1b[0m",
        "[/work/live/vpc] ",
        "\x1b_bk;t=17000000000N\x07",
        "time=2026-01-31T12:00:0NZ level=stdout prefix=vpc tf-path=tofu msg=",
    ] {
        assert_same(&SAMPLES, |text| {
            each_line(text, |n, line| prefix.replace("0N", &format!("0{}", n % 10)) + line)
        });
    }
}

#[test]
fn prefixes_that_have_to_be_learned() {
    let samples = &SAMPLES[..6];
    assert_same(samples, |text| each_line(text, |_, line| format!("runner-1  | {line}")));
    assert_same(samples, |text| each_line(text, |_, line| format!("> {line}")));
    assert_same(samples, |text| each_line(text, |_, line| format!("Step #2 - \"plan\": {line}")));
    assert_same(samples, |text| each_line(text, |n, line| format!("#12 0.{n:03} {line}")));
    assert_same(samples, |text| each_line(text, |n, line| format!("1700000000{n:03}\t{line}")));
    assert_same(samples, |text| {
        each_line(text, |n, line| format!("Sat, 31 Jan 2026 12:00:{:02} GMT {line}", n % 60))
    });
    assert_same(samples, |text| each_line(text, |n, line| format!("{:6}\t{line}", n + 1)));
}

#[test]
fn colour_codes_in_any_spelling() {
    assert_same(&[PLAN, APPLY], without_colours);
    for escape in ["", "␛", "←", "^[", "\u{fffd}", "\\u001b"] {
        assert_same(&[PLAN, APPLY], |text| text.replace('\x1b', escape));
    }
}

#[test]
fn boxes_in_the_wrong_code_page() {
    for [top, side, bottom] in [["Γò╖", "Γöé", "Γò╡"], ["â•·", "â”‚", "â•µ"], ["?", "?", "?"]]
    {
        assert_same(&[APPLY], |text| text.replace('╷', top).replace('│', side).replace('╵', bottom));
    }
}

#[test]
fn diff_blocks_of_pull_request_comments() {
    let to_margin = |_, line: &str| {
        let text = line.trim_start();
        let indent = &line[..line.len() - text.len()];
        match text.split_at_checked(2) {
            // The dash in `<<-EOT` is not the sign of a removal.
            _ if text == "- item" => line.to_owned(),
            Some((sign @ ("+ " | "- " | "~ "), rest)) => format!("{}{indent}{rest}", sign.replace('~', "!")),
            _ => line.to_owned(),
        }
    };
    assert_same(&[PLAN, OLD_PLAN], |text| {
        let diff = each_line(&without_colours(text), to_margin);
        format!("<details><summary>Show Output</summary>\n\n```diff\n{diff}```\n</details>\n")
    });
}

#[test]
fn lines_that_a_terminal_wrapped() {
    for width in [48, 57, 66, 80, 120] {
        let wrap = |_, line: &str| {
            let chars: Vec<char> = line.chars().collect();
            Vec::from_iter(chars.chunks(width).map(String::from_iter)).join("\n")
        };
        assert_same(&[PLAN, OLD_PLAN, APPLY_LOG, PLAN_GRAPH, CHANGE_SET], |text| {
            each_line(&without_colours(text), wrap)
        });
    }
}

#[test]
fn no_damage_causes_a_panic_or_a_place_outside_the_text() {
    let mut seed = 7_usize;
    let mut next = |bound: usize| {
        seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345) % (1 << 31);
        (seed >> 8) % bound
    };
    for sample in SAMPLES.repeat(30) {
        let mut chars: Vec<char> = sample.chars().collect();
        for _ in 0..12 {
            let (at, other) =
                (next(chars.len()), ['\n', '"', 'é', '\u{a0}', '{', ']', '\\', '\x1b', '\r', '│']);
            chars.splice(at..(at + next(30)).min(chars.len()), [other[next(other.len())]]);
        }
        let text = String::from_iter(chars);
        let plan = read(&text);
        let blocks = plan.changes.iter().filter_map(|it| Some(it.block.as_ref()?.whole));
        for span in plan.diagnostics.iter().filter_map(|it| it.span).chain(blocks) {
            assert!(text.get(span.range()).is_some(), "{span:?}");
        }
    }
}

#[test]
fn a_wrappers_echo_is_not_a_second_run() {
    let samples = [PLAN, PLAN_LOG, APPLY_LOG];
    assert_same(&samples, |text| format!("{text}::debug::stdout: {}\n", text.replace('\n', "%0A")));
    assert_same(&samples, |text| text.to_owned() + &each_line(text, |_, line| format!("##[debug]{line}")));
}

#[test]
fn letters_in_the_wrong_code_page_get_a_warning() {
    let warns = |key: &str| {
        let text = format!("  # terraform_data.a[\"{key}\"] will be created\n");
        read(&text).diagnostics.iter().any(|it| it.summary == "Garbled letters")
    };
    assert_eq!(["café", "SÃO", "caf├⌐", "cafÃ©", "caf\u{fffd}"].map(warns), [false, false, true, true, true]);
}

#[test]
fn terragrunts_json_log_whose_records_end_anywhere() {
    assert_same(&[PLAN, APPLY, OLD_PLAN], |text| {
        let chars: Vec<char> = without_colours(text).chars().collect();
        let record = |piece: &[char]| {
            let message = serde_json::Value::from(String::from_iter(piece));
            format!(
                "{{\"time\":\"2026-01-31T12:00:00Z\", \"level\":\"stdout\", \"tf-path\":\"tofu\", \"msg\":{message}}}\n"
            )
        };
        let own = "{\"time\":\"2026-01-31T12:00:00Z\", \"level\":\"info\", \"msg\":\"Waiting\"}\n";
        Vec::from_iter(chars.chunks(333).map(record)).join(own)
    });
}

#[test]
fn what_is_not_read_is_named() {
    for (text, cause) in [
        ("\x1f\u{fffd}\x08\0", "gzip"),
        ("{\0\"\0f\0", "UTF-16 without a byte-order mark"),
        (" \n", "empty"),
        ("# a_b.c:\nresource \"a_b\" \"c\" {\n    id = \"1\"\n}\n", "text of a state"),
        ("resource \"a_b\" \"c\" {}\n", "configuration"),
        ("Resources:\n  A: {}\n", "template"),
        ("Changes:\n- ResourceChange:\n    Action: Add\n", "change set as YAML"),
        ("  + resource \"a_b\" \"c\" {\n      + id = 1\n    }\n", "# ADDRESS will be"),
    ] {
        let plan = read(text);
        assert!(plan.has_errors() && plan.diagnostics[0].detail.contains(cause), "{:?}", plan.diagnostics);
    }
}

const COMMENT_ENDS: &str =
    "**Warning**: Output length greater than max comment size. Continued in next comment.";

/// `text` cut at each of `places`, with `seam` in each cut.
fn split_at(text: &str, places: &[usize], seam: &str) -> String {
    let mut text = text.to_owned();
    places.iter().rev().for_each(|&place| text.insert_str(place, seam));
    text
}

#[test]
fn comments_that_atlantis_split_at_any_byte() {
    let plan = without_colours(PLAN);
    let seams = [
        format!(
            "\n```\n</details>\n<br>\n\n{COMMENT_ENDS}\n\nContinued plan output from previous comment.\n\
             <details><summary>Show Output</summary>\n\n```diff\n"
        ),
        format!("\n```\n\n<br>\n\n{COMMENT_ENDS}Continued from previous comment.\n```diff\n"),
    ];
    let places: Vec<usize> = plan.char_indices().map(|(place, _)| place).collect();
    // Each text has a cut every 50 characters, so that together they have one everywhere.
    for first in 0..50 {
        let places: Vec<usize> = places.iter().copied().skip(first).step_by(50).collect();
        let split = split_at(&plan, &places, &seams[first % 2]);
        assert_same(&[&plan], |_| split.clone());
        assert_same(&[&plan], |_| split.replace('\n', "\r\n"));
    }
}

#[test]
fn split_comments_copied_from_the_rendered_page() {
    let plan = without_colours(PLAN);
    let seam = format!(
        "\n{}\n\n@bot commented 2 hours ago\nContinued plan output from previous comment.\n\nShow Output\n",
        COMMENT_ENDS.replace('*', "")
    );
    let within_mark = plan.find("forces replacement").unwrap() + 3;
    let between_lines = plan.find("\n  # ").unwrap() + 1;
    let after_line = within_mark + plan[within_mark..].find('\n').unwrap() + 1;
    for place in [within_mark, between_lines, after_line] {
        assert_same(&[&plan], |plan| split_at(plan, &[place], &seam));
    }
}
