//! The only module that uses excelerate: its functions of plain numbers and texts, and its .xls reader.

use std::sync::LazyLock;

use excelerate::coordinate::{CellRef, Range};
use excelerate::error::CellError;
use excelerate::formula::eval::{Engine, Origin};
use excelerate::formula::parser::Expr;
use excelerate::formula::value::Value as Computed;
use excelerate::model::{CellValue, Spreadsheet};

use super::formula::Formula;
use super::{Area, Cell, Content, DefinedName, Extent, Fault, Feature, Format, Sheet, Value, Workbook};

/// Calls a built-in function on single values; a blank is an argument left out.
pub(super) fn call(function: &str, arguments: Vec<Value>) -> Value {
    static NO_CELLS: LazyLock<Spreadsheet> = LazyLock::new(Spreadsheet::new);
    let literal = |value| match value {
        Value::Blank => Expr::Missing,
        Value::Number(n) => Expr::Number(n),
        Value::Text(text) => Expr::Text(text.to_string()),
        Value::Bool(b) => Expr::Bool(b),
        Value::Error(fault) => Expr::Error(CellError::parse(fault.code()).unwrap_or(CellError::Value)),
    };
    let call = Expr::Call { name: function.to_owned(), args: arguments.into_iter().map(literal).collect() };
    match Engine::new(&NO_CELLS).eval_tree(Origin::new(0, excelerate::at!("A1")), &call) {
        Computed::Number(n) => n.into(),
        Computed::Text(text) => text.into(),
        Computed::Bool(b) => b.into(),
        Computed::Error(error) => fault(error),
        Computed::Blank | Computed::Array(_) | Computed::Lambda(_) => Fault::Value.into(),
    }
}

/// The cells, formulas and names of an .xls file.
pub(super) fn read_xls(bytes: &[u8]) -> Result<Workbook, String> {
    let source = excelerate::reader::xls::read_xls_from(bytes).map_err(|error| error.to_string())?;
    let mut book = Workbook { format: Format::Xls, ..Workbook::default() };
    for worksheet in source.sheets() {
        let mut sheet = Sheet::named(worksheet.title());
        let arrays: Vec<Area> = worksheet.array_formulas.iter().map(area).collect();
        sheet.cells.extend(worksheet.iter().filter_map(|(at, stored)| {
            let at = cell(at);
            let content = match &stored.value {
                CellValue::Formula { formula, cached } => Content::Formula {
                    formula: Formula::new(formula, at),
                    extent: arrays
                        .iter()
                        .find(|array| array.first == at)
                        .copied()
                        .map_or(Extent::Single, Extent::Array),
                    saved: cached.as_deref().and_then(value),
                },
                constant => Content::Constant(value(constant)?),
            };
            Some((at, content))
        }));
        book.sheets.push(sheet);
    }
    book.names.extend(source.defined_names.iter().map(|defined| DefinedName {
        name: defined.name.clone(),
        scope: defined.sheet,
        formula: Formula::new(&defined.formula, Cell::default()),
    }));
    book.features.extend((!source.external.is_empty()).then_some(Feature::ExternalLinks));
    Ok(book)
}

fn cell(at: CellRef) -> Cell {
    Cell::new(at.row.index(), at.col.index())
}

fn area(range: &Range) -> Area {
    Area::new(cell(range.start), cell(range.end))
}

fn value(stored: &CellValue) -> Option<Value> {
    match stored {
        CellValue::Number(n) => Some((*n).into()),
        CellValue::Bool(b) => Some((*b).into()),
        CellValue::Error(error) => Some(fault(*error)),
        CellValue::Text(_) | CellValue::RichText(_) => stored.plain_text().map(Value::from),
        CellValue::Empty | CellValue::Formula { .. } => None,
    }
}

fn fault(error: CellError) -> Value {
    Fault::starting(error.as_str()).unwrap_or(Fault::Value).into()
}
