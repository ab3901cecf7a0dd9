//! Játék: the moves, the board, and a panel with the standing, the rules and a legend.

use super::helper_sheet::Layout;
use super::{BITES, BLACK, BOARD, BROWN, Chomp, END, GAME_SHEET, GREEN, HELPER_SHEET, MOVES, OUTCOME, POISON_MARK};
use super::{RED, STATES, WHITE, YELLOW, board_area};
use crate::calc::{Area, Cell, MAX_ROWS, Rgb};
use crate::sheets::Edition;
use crate::sheets::blueprint::{Allowed, Columns, Hint, Print, SheetPlan};
use crate::sheets::style::Style;

const SQUARE: u16 = 36;
const PANEL_ROWS: u32 = 12;
const PIECE: Style = Style { border: Some(Rgb(0x4A2A10)), points: 12, bold: true, ..Style::ENTRY };

pub(super) fn plan(chomp: &Chomp, helper: &Layout) -> SheetPlan {
    let mut sheet = SheetPlan { cursor: Cell::new(1, 0), print: Print::OneWidePage, ..SheetPlan::new(GAME_SHEET) };
    sheet.heights.push((0..=PANEL_ROWS.max(chomp.board.rows().into()), SQUARE));
    moves(&mut sheet, chomp);
    board(&mut sheet, chomp, helper);
    panel(&mut sheet, chomp, helper);
    sheet
}

fn moves(sheet: &mut SheetPlan, Chomp { board, edition: Edition { texts, .. }, .. }: &Chomp) {
    let moves = Area::sized(Cell::new(1, 0), board.size() as u32, 2);
    sheet.columns.push(Columns { span: 0..=1, pixels: 76, style: Some(Style::ENTRY) });
    sheet.input(MOVES, moves, texts.get("name.moves"));
    for (col, key, most) in [(0, "column", board.cols()), (1, "row", board.rows())] {
        let text = |part: &str| texts.get(&format!("{key}.{part}")).to_owned();
        sheet.label(Cell::new(0, col), text("header"), Style::HEADER);
        let area = Area::sized(Cell::new(1, col), moves.rows(), 1);
        sheet.hints.push(Hint {
            area,
            allowed: Allowed::Numbers(1..=most.into()),
            title: text("header"),
            prompt: text("prompt"),
            warning: text("warning"),
        });
    }
    // No rule refers to a cell of A:B, so cutting and pasting a move cannot break one.
    let (all_rows, state) = (Area::new(moves.first, Cell::new(MAX_ROWS - 1, 1)), format!("INDEX({STATES},ROW()-1)"));
    sheet.rule(all_rows, format!("{state}=1"), YELLOW, texts.get("rule.first_row"));
    sheet.rule(all_rows, format!("{state}=2"), GREEN, texts.get("rule.second_row"));
    sheet.rule(all_rows, format!("OR({state}=3,{state}=4)"), RED, texts.get("rule.illegal"));
    sheet.rule(all_rows, format!("{state}=5"), BLACK, texts.get("rule.poison"));
    sheet.rule(all_rows, format!("AND({END}>0,ROW()-1>{END})"), WHITE, texts.get("rule.after_end"));
}

fn board(sheet: &mut SheetPlan, Chomp { board, edition: Edition { texts, .. }, .. }: &Chomp, helper: &Layout) {
    let area = board_area(*board);
    sheet.width(2..=area.last.col, SQUARE);
    for row in 0..area.rows() {
        sheet.label(Cell::new(row, 2), area.rows() - row, Style::AXIS);
    }
    for col in 0..area.cols() {
        sheet.label(area.first.offset(area.rows(), col), col + 1, Style::AXIS);
    }
    let (owner, axis_row) = (format!("{HELPER_SHEET}!{}", helper.owners.first), area.rows() + 1);
    let is_poison = format!("AND(D${axis_row}={},$C1={})", board.cols(), board.rows());
    sheet.block(
        area,
        format!("IF({owner}>0,{owner},IF({is_poison},\"{POISON_MARK}\",\"\"))"),
        texts.get("role.board"),
        PIECE,
    );
    sheet.result(BOARD, area, texts.get("name.board"));
    sheet.rule(area, "NOT(ISNUMBER(D1))".into(), BROWN, texts.get("rule.left"));
    sheet.rule(area, "IF(ISNUMBER(D1),MOD(D1,2)=1,0)".into(), YELLOW, texts.get("rule.first_bite"));
    sheet.rule(area, "IF(ISNUMBER(D1),MOD(D1,2)=0,0)".into(), GREEN, texts.get("rule.second_bite"));
}

fn panel(sheet: &mut SheetPlan, Chomp { board, edition: Edition { texts, .. }, .. }: &Chomp, helper: &Layout) {
    let gap = board_area(*board).last.col + 1;
    let (swatch, words) = (gap + 1, gap + 2);
    sheet.width(gap..=gap, 24);
    sheet.width(swatch..=swatch, SQUARE);
    sheet.width(words..=words, 400);
    sheet.label(Cell::new(0, words), texts.get("title"), Style::TITLE);
    let message = format!("INDEX({HELPER_SHEET}!{},{OUTCOME})", helper.outcome_texts.absolute());
    sheet.block(
        Cell::new(1, words),
        format!("SUBSTITUTE({message},\"#\",{BITES}+1)"),
        texts.get("role.status"),
        Style::STATUS,
    );
    sheet.how_to_play(Cell::new(2, swatch), texts);
    let legend = [
        ("left", "", BROWN),
        ("first", "", YELLOW),
        ("second", "", GREEN),
        ("illegal", "", RED),
        ("poison", "", BLACK),
    ];
    sheet.legend(Cell::new(PANEL_ROWS - 5, swatch), texts, &legend);
}
