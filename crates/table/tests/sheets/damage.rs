//! Files that are not what they seem get an error, never a panic.

use std::cell::Cell;
use std::io::Cursor;

use battle_table::{Diagnostic, Header};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    FORMATS, NAMED, assert_refused, csv_sheet, fixture_bytes, open_bytes, repacked, rewritten_xls,
};

#[test]
fn a_misnamed_workbook_reads_and_anything_else_is_refused() {
    for format in FORMATS {
        let bytes = fixture_bytes(&format!("boss.{format}"));
        for name in FORMATS.map(|format| format!("boss.{format}")) {
            assert_eq!(open_bytes(&name, &bytes).unwrap().sheet_names()[1], "Moves");
        }
        assert_refused(open_bytes("half.xlsx", &bytes[..bytes.len() / 2]), "damaged");
        assert_refused(csv_sheet(&bytes, NAMED), "this is a workbook");
    }
    assert_refused(open_bytes("a.xlsx", b""), "the file is empty");
    assert_refused(open_bytes("a.xlsx", b"Name,Value\n"), "name it .csv");
}

#[test]
fn a_password_is_named() {
    for name in ["password.xls", "password.ods"] {
        assert_refused(open_bytes("book", &fixture_bytes(name)), "has a password");
    }
    // An .xlsx file with a password is wrapped like this.
    let mut wrapper = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    wrapper.create_stream("EncryptedPackage").unwrap();
    assert_refused(open_bytes("book.xlsx", wrapper.into_inner().get_ref()), "has a password");
}

fn mutate(bytes: &mut [u8], random: &mut ChaCha8Rng) {
    const TELLING: &[u8] = b"\0\x01\xff\"<>/#,;\n019AZ-";
    for _ in 0..random.random_range(1..4).min(bytes.len()) {
        let telling = TELLING[random.random_range(0..TELLING.len())];
        let at = random.random_range(0..bytes.len());
        bytes[at] = if random.random() { telling } else { random.random() };
    }
}

fn read_all(bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut book = open_bytes("book", bytes)?;
    let names = book.sheet_names();
    names.iter().take(3).try_for_each(|name| book.sheet(name, Header::Grid).map(drop))
}

#[test]
fn mutated_files_never_panic() {
    // A panic that the reader contains would still print its message.
    thread_local!(static PANICS: Cell<usize> = const { Cell::new(0) });
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        PANICS.set(PANICS.get() + 1);
        report(panic);
    }));

    let rounds = std::env::var("MUTATION_ROUNDS").map_or(100, |rounds| rounds.parse().unwrap());
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let mut results = Vec::new();
    for _ in 0..rounds {
        for name in ["cells.xlsx", "cells.xls", "cells.ods"] {
            let mut bytes = fixture_bytes(name);
            mutate(&mut bytes, random);
            results.push(read_all(&bytes));
            // Checksums stop most of those, so damage what is inside as well.
            results.push(read_all(&match name {
                "cells.xls" => rewritten_xls(name, |stream| mutate(stream, random)),
                _ => repacked(name, |part, bytes| {
                    if part == "content.xml" || part.starts_with("xl/") && random.random_bool(0.15)
                    {
                        mutate(bytes, random);
                    }
                }),
            }));
        }
        for header in [NAMED, Header::Grid, Header::Naming(&[])] {
            let mut text = Vec::from("Title\nName;Value\n# é\na;\"b\n#c\"\n;1,5\n");
            mutate(&mut text, random);
            results.push(csv_sheet(text, header).map(drop));
        }
    }
    assert_eq!(PANICS.get(), 0);
    assert!(results.iter().any(Result::is_ok));
    assert!(results.iter().any(Result::is_err));
    for error in results.into_iter().filter_map(Result::err) {
        assert!(!error.to_string().contains(char::is_control), "{error:?}");
    }
}
