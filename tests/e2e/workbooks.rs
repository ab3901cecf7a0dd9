//! `build`, `check` and `docs`.

use std::fs;
use std::io::{Cursor, Read};
use std::path::Path;

use super::{fixture, playsheet, stderr, stdout};

fn pdf_text(path: &Path) -> String {
    let text = pdf_extract::extract_text(path).unwrap();
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_committed_output_is_current() {
    let dir = tempfile::tempdir().unwrap();
    playsheet(dir.path()).arg("build").assert().success();
    let files = |folder: &Path| {
        let entries = fs::read_dir(folder.join("output")).unwrap().map(Result::unwrap);
        entries
            .map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap()))
            .collect::<std::collections::BTreeMap<_, _>>()
    };
    let (built, committed) = (files(dir.path()), files(Path::new(env!("CARGO_MANIFEST_DIR"))));
    let stale: Vec<_> =
        built.iter().filter(|(name, bytes)| committed.get(*name) != Some(bytes)).map(|(name, _)| name).collect();
    assert!(stale.is_empty(), "{stale:?} are stale: run `cargo run -- build --force`");

    let mut package = zip::ZipArchive::new(Cursor::new(&built[std::ffi::OsStr::new("i482.zip")])).unwrap();
    assert_eq!(package.len(), 2);
    for name in ["i482.xlsx", "i482.pdf"] {
        let mut packed = Vec::new();
        package.by_name(name).unwrap().read_to_end(&mut packed).unwrap();
        assert!(packed == built[std::ffi::OsStr::new(name)]);
    }
    insta::assert_snapshot!("i482_pdf", pdf_text(&dir.path().join("output/i482.pdf")));
}

#[test]
fn a_game_is_built_in_checked_and_not_overwritten() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("játék 1.txt"), "3 4\r\n6 2\r\n2 2\r\n").unwrap();
    let build = ["build", "chomp", "--lang", "en", "--out", "új mappa"];
    playsheet(dir.path())
        .args(build)
        .args(["--moves", "játék 1.txt", "--app", "Microsoft Excel 2016"])
        .assert()
        .success();
    let manual = pdf_text(&dir.path().join("új mappa/i482.pdf"));
    assert!(
        manual.contains("Microsoft Excel 2016")
            && manual.contains("INDEX(Játék!A:A,")
            && !manual.contains("LibreOffice")
    );

    assert!(stderr(&playsheet(dir.path()).args(build).assert().code(2)).contains("a game is typed into it"));
    insta::assert_snapshot!(stdout(
        &playsheet(&dir.path().join("új mappa")).args(["check", "i482.xlsx"]).assert().success()
    ));
    playsheet(dir.path()).args(build).arg("--force").assert().success();
}

#[test]
fn check_sends_other_peoples_workbooks_to_grade() {
    let run = playsheet(&fixture("formulas")).args(["check", "idioms.ods", "missing.xlsx"]).assert().code(2);
    insta::assert_snapshot!(stderr(&run));
}

#[test]
fn docs_explains_anyones_workbook_from_their_notes() {
    let dir = tempfile::tempdir().unwrap();
    fs::copy(fixture("formulas/idioms.ods"), dir.path().join("mine.ods")).unwrap();
    playsheet(dir.path()).args(["docs", "mine.ods", "--write-notes", "notes.txt"]).assert().success();
    let notes = fs::read_to_string(dir.path().join("notes.txt")).unwrap();
    fs::write(dir.path().join("notes.txt"), notes.replace("[Segéd!A8]", "[Segéd!A8]\nMegszámolja az üres cellákat."))
        .unwrap();
    playsheet(dir.path()).args(["docs", "mine.ods", "--write-notes", "notes.txt"]).assert().code(2);

    playsheet(dir.path()).args(["docs", "mine.ods", "--notes", "notes.txt"]).assert().success();
    let manual = pdf_text(&dir.path().join("mine.pdf"));
    assert!(manual.contains("LibreOffice Calc 7.4.7.2"));
    assert!(manual.contains("=DARABÜRES($Játék.$A$1:$A$120)\nMegszámolja az üres cellákat."), "{manual}");

    playsheet(dir.path()).args(["docs", "mine.ods"]).assert().success();
    fs::write(dir.path().join("mine.pdf"), "%PDF my own words").unwrap();
    playsheet(dir.path()).args(["docs", "mine.ods"]).assert().code(2);
}
