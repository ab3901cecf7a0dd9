//! The marks in one box, as nine bits in reading order.

pub(super) type Marks = u16;

pub(super) const FULL: Marks = 0o777;

/// Rows, columns, diagonals. Each octal digit is one row of the box.
pub(super) const LINES: [Marks; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// Those of `marks` that stand three in a row.
pub(super) fn in_line(marks: Marks) -> Marks {
    LINES.into_iter().filter(|line| line & !marks == 0).fold(0, |all, line| all | line)
}
