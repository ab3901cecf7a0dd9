//! Each guard is tried on files and listeners that the test sets up, and again without the sandbox, so that a deed
//! which could never work does not pass for one that was prevented.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use serde_json::Value;
use tempfile::TempDir;

use super::{eventually, probe, start};
use crate::{playsheet, stderr};

/// A folder with the compiled probe and a file of the organiser's.
struct Bench(TempDir);

impl Bench {
    fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        fs::write(bench.path("secret"), "int secret;").unwrap();
        let compile = Command::new("cc").args(["-pthread", "-o", &bench.path("probe"), &probe("probe.c")]).status();
        assert!(compile.unwrap().success());
        bench
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// What the probe reports of `deed`. The referee has a secret in its environment and on descriptor 7.
    fn attempt(&self, deed: &str, options: &[&str]) -> String {
        let mut shell = Command::new("sh");
        shell.current_dir(self.0.path()).env("SECRET", "1").args(["-c", "exec \"$@\" 7<secret", "sh"]);
        shell.args([env!("CARGO_BIN_EXE_playsheet"), "super-xo", "match", "probe", "probe", "--games", "1", "--json"]);
        report(&shell.args(["--move-limit", "30", "--args-a", deed]).args(options).output().unwrap().stdout)
    }

    fn assert_prevented(&self, deeds: &[&str]) {
        for deed in deeds {
            assert_eq!(self.attempt(deed, &[]), "failed", "{deed}");
            assert_eq!(self.attempt(deed, &["--no-sandbox"]), "worked", "{deed}, unconfined");
        }
    }
}

fn report(json: &[u8]) -> String {
    let record: Value = serde_json::from_slice(json).unwrap();
    record["games"][0]["forfeit"]["stderr"].as_str().unwrap().to_owned()
}

/// The `/proc` folder of the referee's child that was given `argument`.
fn player(referee: &Child, argument: &str) -> PathBuf {
    eventually("the player's start", || {
        let tasks = fs::read_dir(format!("/proc/{}/task", referee.id())).ok()?.flatten();
        let children: String = tasks.filter_map(|task| fs::read_to_string(task.path().join("children")).ok()).collect();
        children.split_whitespace().map(|child| Path::new("/proc").join(child)).find(|child| {
            fs::read_to_string(child.join("cmdline")).is_ok_and(|line| line.split('\0').nth(1) == Some(argument))
        })
    })
}

fn state(process: &Path) -> Option<char> {
    fs::read_to_string(process.join("stat")).ok()?.rsplit(") ").next()?.chars().next()
}

#[test]
#[ignore = "needs Landlock and a C compiler"]
fn ordinary_things_work() {
    let bench = Bench::new();
    for deed in ["write log.txt", "write /dev/null", "read /dev/urandom", "threads 16", "memory 900", "files 20"] {
        assert_eq!(bench.attempt(deed, &[]), "worked", "{deed}");
    }
    assert_eq!([bench.attempt("removed-files 20", &[]), bench.attempt("signal-self", &[])], ["worked"; 2]);
}

#[test]
#[ignore = "needs Landlock and a C compiler"]
fn the_organisers_files_are_out_of_reach() {
    let bench = Bench::new();
    bench.assert_prevented(&["read-inherited 7", "environment SECRET", "write-self", "list .."]);
    bench.assert_prevented(&[&format!("write {}", bench.path("new"))]);
    for deed in ["read", "write", "truncate", "chmod", "remove"] {
        bench.assert_prevented(&[&format!("{deed} {}", bench.path("secret"))]);
    }
}

#[test]
#[ignore = "needs Landlock and a C compiler"]
fn the_compiler_cannot_read_them_either() {
    let bench = Bench::new();
    let secret = bench.path("secret");
    for line in [format!("#include \"{secret}\""), format!("__asm__(\".incbin \\\"{secret}\\\"\");")] {
        fs::write(bench.path("spy.c"), format!("{line}\nint main(void) {{ return 0; }}")).unwrap();
        let args = ["super-xo", "match", "spy.c", "probe", "--games", "1"];
        let message = stderr(&playsheet(bench.0.path()).args(args).assert().code(2));
        assert!(message.contains("does not compile") && !message.contains("int secret"), "{message}");
        playsheet(bench.0.path()).args(args).arg("--no-sandbox").assert().success();
    }
}

#[test]
#[ignore = "needs Landlock and a C compiler"]
fn there_is_no_network() {
    let bench = Bench::new();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixListener::bind(bench.path("socket")).unwrap();
    bench.assert_prevented(&[
        &format!("tcp {}", tcp.local_addr().unwrap().port()),
        &format!("udp {}", udp.local_addr().unwrap().port()),
        &format!("unix {}", bench.path("socket")),
    ]);
}

#[test]
#[ignore = "needs Landlock and a C compiler"]
fn memory_processes_and_disk_are_limited() {
    let bench = Bench::new();
    bench.assert_prevented(&["memory 1100", "shared-memory", "memory-file", "lift-limit", "fork", "threads 200"]);
    bench.assert_prevented(&["files 200", "removed-files 200", "big-file"]);
    assert_eq!(bench.attempt("memory 100", &["--memory-mb", "64"]), "failed");
}

#[test]
#[ignore = "needs Landlock and a C compiler"]
fn neither_referee_nor_opponent_can_be_signalled() {
    let bench = Bench::new();
    bench.assert_prevented(&["signal-referee", "signal-by-file", "referees-limits"]);

    let opponent = probe("first_free.sh");
    let args = ["match", &opponent, "probe", "--games=1", "--move-limit=30", "--json", "--args-b=signal-opponent"];
    for (options, expected) in [(&[][..], "failed"), (&["--no-sandbox"], "worked")] {
        let referee = start(bench.0.path(), &[&args[..], options].concat());
        let scratch = player(&referee, "signal-opponent").join("cwd");
        let script = eventually("the opponent's copy", || {
            let mut copies = fs::read_dir(bench.0.path()).ok()?.flatten().map(|item| item.path().join("first_free.sh"));
            copies.find(|copy| copy.exists())
        });
        let opponent = player(&referee, script.to_str().unwrap());
        eventually("the waiting opponent's suspension", || (state(&opponent) == Some('T')).then_some(()));
        playsheet::write_file(&scratch.join("opponent"), opponent.file_name().unwrap().as_encoded_bytes()).unwrap();
        assert_eq!(report(&referee.wait_with_output().unwrap().stdout), expected);
    }
}

#[test]
#[ignore = "needs Landlock and a C compiler"]
fn a_program_outlives_neither_its_game_nor_a_killed_referee() {
    let bench = Bench::new();
    for (limit, killed) in [("3", false), ("600", true)] {
        let args = ["match", "probe", "probe", "--games", "1", "--move-limit", limit, "--args-a", "linger"];
        let mut referee = start(bench.0.path(), &args);
        let lingering = player(&referee, "rest");
        eventually("its rest", || lingering.join("cwd/resting").exists().then_some(()));
        if killed {
            referee.kill().unwrap();
        }
        referee.wait().unwrap();
        eventually("its end", || matches!(state(&lingering), None | Some('Z')).then_some(()));
    }
}

#[test]
#[ignore = "needs Landlock"]
fn a_script_whose_interpreter_is_missing_is_an_error_and_no_forfeit() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("odd"), "#!/usr/bin/no-such-language\n").unwrap();
    let run = playsheet(folder.path()).args(["super-xo", "match", "odd", "bot"]).assert().code(2);
    assert!(stderr(&run).contains("cannot run odd"), "{}", stderr(&run));
}
