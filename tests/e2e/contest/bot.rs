use std::fs;

use crate::{playsheet, stderr, stdout};

#[test]
fn a_hint_takes_the_win_or_says_why_there_is_none() {
    let folder = tempfile::tempdir().unwrap();
    let hint = |moves: &str| {
        fs::write(folder.path().join("game.txt"), moves).unwrap();
        playsheet(folder.path()).args(["super-xo", "hint", "game.txt", "--move-ms", "10"]).assert()
    };
    assert_eq!(stdout(&hint("4 4\n2 2\n4 6\n2 8\n").success()), "4 5\n");
    assert_eq!(stdout(&hint("stupac;red\r\n4;4\r\n2;2\r\n6;4\r\n8;2\r\n").success()), "4 5\n");
    assert!(stderr(&hint("4 4\n2 2\n4 6\n2 8\n4 5\n").code(2)).contains("move 5: the game is over: X has won"));
    assert!(stderr(&hint("2 5\n1 1\n").code(2)).contains("game.txt, move 2: 1 1 is illegal: it is in the wrong box"));
}

#[test]
fn the_bot_answers_in_the_box_that_it_is_sent_to() {
    let mut bot = playsheet(".".as_ref());
    let run =
        bot.args(["super-xo", "bot", "--move-ms", "10", "--seed", "1"]).write_stdin("D\n3 3\n").assert().success();
    assert!(matches!(stdout(&run).as_bytes(), [b'7'..=b'9', b' ', b'7'..=b'9', b'\n']));
}

#[cfg(not(target_os = "linux"))]
#[test]
fn without_a_sandbox_the_referee_refuses() {
    let run = playsheet(".".as_ref()).args(["super-xo", "match", "bot", "bot"]).assert().code(2);
    assert!(stderr(&run).contains("not available"));
}
