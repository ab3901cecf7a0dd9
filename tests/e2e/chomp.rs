//! `chomp solve`, and the Chomp workbooks for other boards and roles.

use std::fs;

use serde_json::{Value, json};

use super::{playsheet, stderr, stdout};

#[test]
fn solve_gives_the_winning_moves_and_the_mistakes() {
    let dir = tempfile::tempdir().unwrap();
    let run = |args: &str| playsheet(dir.path()).args(["chomp", "solve"]).args(args.split(' ')).assert();
    let solved: Value = serde_json::from_str(&stdout(&run("--json").success())).unwrap();
    assert_eq!([&solved["winning_moves"], &solved["losing_positions"]], [&json!([[9, 8]]), &json!(8772)]);

    fs::write(dir.path().join("game.txt"), "1 1\n2 1\n").unwrap();
    insta::assert_snapshot!(stdout(&run("--cols 4 --rows 4 --moves game.txt").success()));
    let illegal = stderr(&run("--cols 1 --moves game.txt").code(2));
    assert!(illegal.starts_with("error: game.txt, move 2: (2,1) is illegal: it names no piece"), "{illegal}");
    assert!(stderr(&run("--cols 20 --rows 20").code(2)).contains("would need 32.8 GB of memory"));
}

#[test]
fn variants_are_named_for_their_size_and_pass_check() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("game.txt"), "1 1\n").unwrap();
    let run = |args: &str| playsheet(dir.path()).args(args.split(' ')).assert();
    for (option, stem) in
        [("", "chomp-5x4"), (" --coach", "chomp-coach-5x4"), (" --opponent second", "chomp-opponent-5x4")]
    {
        let built = stdout(
            &run(&format!("build chomp --cols 5 --rows 4 --lang en --moves game.txt --out .{option}")).success(),
        );
        assert_eq!(
            built.lines().map(|line| &line[2..]).collect::<Vec<_>>(),
            [".xlsx", ".pdf"].map(|end| format!("{stem}{end}"))
        );
        run(&format!("docs {stem}.xlsx")).success().stderr("");
    }
    insta::assert_snapshot!(stdout(
        &run("check chomp-coach-5x4.xlsx chomp-opponent-5x4.xlsx --cols 5 --rows 4").success()
    ));
    let manual = pdf_extract::extract_text(dir.path().join("chomp-opponent-5x4.pdf")).unwrap();
    assert_eq!(manual.matches("The workbook's move:").count(), 1);

    assert!(stderr(&run("check chomp-5x4.xlsx --rows 12").code(2)).contains("5 columns and 4 rows"));
    assert!(stderr(&run("build --cols 31").code(2)).contains("choose 2 to 30"));
    assert!(stderr(&run("build --coach --cols 13").code(2)).contains("too many positions"));
    assert!(stderr(&run("build triples --coach").code(2)).contains("no coach"));
}
