use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use calamine::{Data, Reader, Xlsx};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{eventually, json, probe, script, start};
use crate::{playsheet, stderr, stdout};

const HOSTILE: &str = "=</script><img src=x>{loser}\"&";
const RUN: [&str; 5] = ["run", "contest", "--no-sandbox", "--games", "2"];

/// A folder with a contest of these entrants and programs in it.
fn contest(entries: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(probe("first_free.sh"), folder.path().join("plain")).unwrap();
    script(folder.path(), "quitter", "exit");
    script(folder.path(), "stubborn", "echo 1 1; echo 1 1; read side; read never; read never");
    for (name, file) in entries {
        enter(folder.path(), name, file);
    }
    folder
}

fn enter(folder: &Path, name: &str, file: &str) -> String {
    stdout(&playsheet(folder).args(["super-xo", "enter", "contest", name, file, "--no-sandbox"]).assert().success())
}

fn pending(folder: &Path) -> Value {
    json(folder, &["run", "contest", "--pending"])
}

fn result(folder: &Path, pairing: &str) -> PathBuf {
    folder.join(format!("contest/results/{pairing}.json"))
}

fn column(standings: &Value, field: &str) -> Value {
    standings["entries"].as_array().unwrap().iter().map(|line| line[field].clone()).collect()
}

#[test]
fn entries_arrive_day_by_day() {
    let folder = contest(&[("Ana", "quitter"), ("Ivo", "plain")]);
    let folder = folder.path();
    assert_eq!(column(&json(folder, &RUN), "wins"), json!([2, 0]));

    assert_eq!(enter(folder, "Ana", "plain"), "Entered plain as Ana2\n");
    enter(folder, HOSTILE, "stubborn");
    for (name, refusal) in [("Ana", "already entered twice"), ("ANA 2", "collides")] {
        let run = playsheet(folder).args(["super-xo", "enter", "contest", name, "plain"]).assert().code(2);
        assert!(stderr(&run).contains(refusal));
    }
    // The rules are remembered, the first pairing is not played again, and Ana does not meet Ana2.
    let run = playsheet(folder).args(["super-xo", "run", "contest", "--no-sandbox"]).assert().success();
    assert_eq!(stderr(&run).matches(" : ").count(), 4);
    insta::assert_snapshot!(stdout(&run), @r#"
    rank  name                             wins  games  forfeits
       1  Ivo                                 5      6         0
       2  Ana2                                3      4         0
       3  =</script><img src=x>{loser}"&      2      6         4
       4  Ana                                 0      4         4
    "#);

    let standings: Value = serde_json::from_slice(&fs::read(folder.join("contest/standings.json")).unwrap()).unwrap();
    assert_eq!(standings["entries"][1]["wins_against"], json!([1, null, 2, null]));
    let forfeits = json!({"illegal_move": 4, "unreadable_output": 0, "timeout": 0, "crash": 0});
    assert_eq!(standings["entries"][2]["forfeits"], forfeits);

    let mut workbook: Xlsx<_> = calamine::open_workbook(folder.join("contest/standings.xlsx")).unwrap();
    let mut row = |sheet, row| {
        let cells = workbook.worksheet_range(sheet).unwrap().rows().nth(row).unwrap().to_vec();
        cells.iter().map(Data::to_string).collect::<Vec<_>>().join("|")
    };
    assert_eq!(row("Poredak", 3), format!("3|{HOSTILE}|2|0|4|6|4|0|0|0"));
    assert_eq!(row("Međusobni rezultati", 2), "2|Ana2|1||2|");
    assert!(!fs::read_to_string(folder.join("contest/leaderboard.html")).unwrap().contains("<img"));

    let run = playsheet(folder).args(["super-xo", "run", "contest", "--games", "4"]).assert().code(2);
    assert!(stderr(&run).contains("has been played with 2 games"));
}

#[test]
fn equal_wins_share_a_rank() {
    let folder = contest(&[("Zora", "plain"), ("Mia", "quitter"), ("Čedo", "plain")]);
    let standings = json(folder.path(), &RUN);
    assert_eq!(column(&standings, "rank"), json!([1, 1, 3]));
    assert_eq!(column(&standings, "name"), json!(["Čedo", "Zora", "Mia"]));
}

#[test]
fn a_changed_entry_plays_again_and_a_broken_one_holds_nobody_up() {
    let folder = contest(&[("a", "plain"), ("b", "plain"), ("c", "plain")]);
    let folder = folder.path();
    json(folder, &RUN);
    fs::write(folder.join("contest/entries/001-a/plain"), "#!/usr/bin/no-such-language\n").unwrap();
    fs::write(result(folder, "002-b+003-c"), "{").unwrap();
    let run = playsheet(folder).arg("super-xo").args(RUN).assert().code(2);
    assert!(stderr(&run).contains("002-b+003-c.json: this is not a match record"));

    fs::remove_file(result(folder, "002-b+003-c")).unwrap();
    let run = playsheet(folder).arg("super-xo").args(RUN).assert().code(2);
    assert!(stderr(&run).contains("cannot run plain") && stdout(&run).contains("still to be played: 2"));
    assert_eq!(pending(folder), json!(["001-a+002-b", "001-a+003-c"]));
}

#[test]
fn a_kill_loses_only_the_pairing_under_way() {
    let folder = contest(&[("a", "plain"), ("b", "plain")]);
    let folder = folder.path();
    let [waiting, go] = ["waiting", "go"].map(|name| folder.join(name));
    let body = format!("[ -e '{}' ] && exit; : > '{}'; read side; read x; read x", go.display(), waiting.display());
    script(folder, "gate", &body);
    enter(folder, "c", "gate");

    let mut run = start(folder, &[&RUN[..], &["--move-limit", "600"]].concat());
    eventually("the second pairing", || waiting.exists().then_some(()));
    run.kill().unwrap();
    run.wait().unwrap();
    assert_eq!(pending(folder), json!(["001-a+003-c", "002-b+003-c"]));
    fs::write(go, "").unwrap();
    assert_eq!(column(&json(folder, &RUN), "wins"), json!([3, 3, 0]));
}

#[test]
fn runs_at_once_share_the_work() {
    let folder = contest(&[("a", "plain"), ("b", "plain"), ("c", "plain"), ("d", "plain")]);
    let runs = [(); 3].map(|()| start(folder.path(), &RUN)).map(|run| run.wait_with_output().unwrap());
    assert!(runs.iter().all(|run| run.status.success() && run.stdout == runs[0].stdout), "{runs:?}");
    let played = runs.iter().map(|run| String::from_utf8_lossy(&run.stderr).matches(" : ").count());
    assert_eq!(played.sum::<usize>(), 6);
}

#[test]
#[ignore = "needs GNU parallel and Landlock"]
fn gnu_parallel_can_spread_the_pairings() {
    let folder = contest(&[("Ana Anić", "plain"), ("b; c", "plain"), (HOSTILE, "plain"), ("d", "quitter")]);
    let line = "$PLAYSHEET super-xo run contest --games 2 --pending \
        | parallel --jobs 3 $PLAYSHEET super-xo run contest --jobs 1 --pairing {}";
    let mut shell = Command::new("sh");
    shell.current_dir(folder.path()).env("HOME", folder.path()).env("PLAYSHEET", env!("CARGO_BIN_EXE_playsheet"));
    let spread = shell.args(["-c", line]).output().unwrap();
    assert!(spread.status.success(), "{spread:?}");
    assert_eq!(pending(folder.path()), json!([]));
    assert_eq!(column(&json(folder.path(), &["run", "contest"]), "wins"), json!([4, 4, 4, 0]));
}

#[test]
#[ignore = "needs Chromium"]
fn a_visitor_can_step_through_games() {
    let folder = contest(&[("Ana", "plain"), ("Ivo", "plain"), (HOSTILE, "stubborn")]);
    let visit = |language| {
        json(folder.path(), &[&RUN[..], &["--lang", language]].concat());
        let [page, visitor] =
            [folder.path().join("contest/leaderboard.html"), probe("visitor.js").into()].map(fs::read_to_string);
        let visited = format!("{}<script type=module>{}</script>", page.unwrap(), visitor.unwrap());
        fs::write(folder.path().join("visited.html"), visited).unwrap();
        let dom = render(folder.path(), "visited.html");
        let seen = dom.split_once("seen:").and_then(|(_, rest)| rest.split_once(":seen")).expect("a report").0;
        serde_json::from_str::<Value>(&unescape(seen)).expect("the page's script and the visitor's ran")
    };
    let seen = visit("en");
    assert_eq!(seen["names"], json!(["Ana", "Ivo", HOSTILE]));
    assert_eq!((&seen["injected"], &seen["download"]), (&json!(0), &json!("1 1\n1 2\n1 1\n")));
    // Each step is X's name, then the counts of X, O, open, winning and fouled cells, then the status line.
    let steps = |seen: &Value| serde_json::from_value::<Vec<String>>(seen["steps"].clone()).unwrap().join("\n");
    insta::assert_snapshot!(format!("{}\n\n{}", steps(&seen), steps(&visit("hr"))));
}

/// The page's document after its scripts have run.
fn render(folder: &Path, page: &str) -> String {
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--dump-dom"]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    // SAFETY: it only reads the process's own user number.
    if unsafe { libc::geteuid() } == 0 {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", folder.join("profile").display())).arg(folder.join(page));
    String::from_utf8(chromium.output().unwrap().stdout).unwrap()
}

/// Undoes `encodeURIComponent`.
fn unescape(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    String::from_utf8(bytes).unwrap()
}
