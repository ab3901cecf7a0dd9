mod charts;
mod formatting;
mod limits;
mod objects;
mod pivots;
mod xls;

use proptest::prelude::*;

use super::skeletons::{DATA, ODS_DATA, ods, ods_with_rule, rules, xlsx, zip_of};
use crate::calc::{Embedded, Engine};
use crate::support::testing::{rewritten, seeded};
use crate::workbook::{Area, Feature, Range, Workbook};

/// A letter for each cell's fill, in upper case where its text is white; `.` is no fill.
fn shown(bytes: &[u8], area: &str) -> crate::Result<String> {
    let book = Workbook::read(bytes)?;
    let looks = Embedded::open(&book)?.looks(Range::new(0, Area::parse(area).unwrap()))?;
    let letter = |look: &crate::workbook::Look| {
        let letters = [
            (0xFFFFFF, '.'),
            (0xFF0000, 'r'),
            (0x00FF00, 'g'),
            (0x0000FF, 'b'),
            (0x808080, 't'),
            (0x993300, 'i'),
            (0x808000, 'm'),
            (0, 'k'),
        ];
        let letter = letters.into_iter().find(|&(fill, _)| fill == look.fill.0).map_or('?', |(_, letter)| letter);
        if look.font.0 == 0xFFFFFF { letter.to_ascii_uppercase() } else { letter }
    };
    Ok(looks.iter().map(|(_, look)| letter(look)).collect())
}

#[test]
fn every_kind_of_xlsx_rule_colours_its_cells() {
    for (attributes, inside, wanted) in [
        (r#"type="expression""#, "<formula>ISEVEN(ROW())</formula>", ".r.r."),
        (r#"type="expression""#, "<formula>above=5</formula>", "..r.r"),
        (r#"type="expression""#, "<formula>$A:$A=5</formula>", ".r.r."),
        (r#"type="expression""#, "<formula>SUM(IF($A$1:$A1=5,1))=1</formula>", ".rr.."),
        (r#"type="expression""#, "<formula>Lap!#REF!=1</formula>", "....."),
        (r#"type="cellIs" operator="greaterThan""#, "<formula>2</formula>", ".rrr."),
        (r#"type="cellIs" operator="equal""#, "<formula>0</formula>", "....r"),
        (r#"type="cellIs" operator="between""#, "<formula>5</formula><formula>$A$1</formula>", "rr.r."),
        (r#"type="containsText" text="LM""#, "", "..r.."),
        (r#"type="endsWith" text="A""#, "", "..r.."),
        (r#"type="containsBlanks""#, "", "....r"),
        (r#"type="notContainsErrors""#, "", "rrrrr"),
        (r#"type="duplicateValues""#, "", ".r.r."),
        (r#"type="top10" rank="1" bottom="1""#, "", "r...."),
        (r#"type="top10" rank="10" percent="1""#, "", ".r.r."),
        (r#"type="aboveAverage""#, "", ".r.r."),
        (r#"type="dataBar""#, "", "....."),
        (
            r#"type="colorScale""#,
            r#"<colorScale><cfvo type="min"/><cfvo type="num" val="9"/><color rgb="FFFF0000"/><color rgb="FF00FF00"/></colorScale>"#,
            "rm.m.",
        ),
    ] {
        let sheet = DATA.to_owned()
            + &rules("A:A", &format!(r#"<cfRule dxfId="0" priority="1" {attributes}>{inside}</cfRule>"#));
        assert_eq!(shown(&xlsx(&sheet), "A1:A5").unwrap(), wanted, "{attributes} {inside}");
    }
    let in_pieces = rules("A1 A3:A5", r#"<cfRule type="top10" rank="1" dxfId="0" priority="1"/>"#);
    assert_eq!(shown(&xlsx(&[DATA, &in_pieces].concat()), "A1:A5").unwrap(), "...r.");
    let by_date = rules("A1", r#"<cfRule type="timePeriod" timePeriod="thisWeek" dxfId="0" priority="1"/>"#);
    assert!(shown(&xlsx(&by_date), "A1").unwrap_err().cause().contains("thisweek"));
}

#[test]
fn what_programs_read_differently_is_read_as_excel_does_or_refused() {
    let scattered = rules("B1 A2:A3", r#"<cfRule type="expression" dxfId="0"><formula>A1=5</formula></cfRule>"#);
    assert_eq!(shown(&xlsx(&[DATA, &scattered].concat()), "A1:B3").unwrap(), "..r...");
    let two_formulas = rules("A1", r#"<cfRule type="expression" dxfId="0"><formula/><formula>1</formula></cfRule>"#);
    assert!(shown(&xlsx(&two_formulas), "A1").is_err());
    let error_as_text = r#"<sheetData><row><c t="str"><f>1/0</f><v>#DIV/0!</v></c></row></sheetData>"#;
    assert!(Embedded::trusted(&Workbook::read(&xlsx(error_as_text)).unwrap()).is_ok());
}

#[test]
fn ordinary_and_x14_rules_merge_by_priority_until_one_stops() {
    let rule = |format, priority, stops, test| {
        format!(
            r#"<cfRule type="expression" dxfId="{format}" priority="{priority}" stopIfTrue="{stops}"><formula>{test}</formula></cfRule>"#
        )
    };
    let x14 = r#"<extLst><ext><conditionalFormattings><conditionalFormatting><cfRule type="expression" priority="3"><f>Lap!A2=5</f>
<dxf><fill><patternFill><bgColor rgb="FF0000FF"/></patternFill></fill></dxf></cfRule><sqref>A2:A3 A4</sqref></conditionalFormatting></conditionalFormattings></ext></extLst>"#;
    let ordinary =
        [rule(0, 4, 0, "1"), rule(1, 1, 1, "ROW()=4"), rule(2, 2, 0, "ROW()>1"), rule(3, 0, 0, "ROW()=5")].concat();
    assert_eq!(shown(&xlsx(&[DATA, &rules("A1:A5", &ordinary), x14].concat()), "A1:A5").unwrap(), "rBRg.");
}

#[test]
fn a_cell_is_styled_by_itself_or_else_its_row_or_else_its_column() {
    let sheet = r#"<cols><col min="1" max="2" style="1"/></cols><sheetData><row r="2" s="2" customFormat="1"><c r="B2" s="3"/></row>
<row r="3" s="2"><c r="B3"/></row></sheetData><mergeCells><mergeCell ref="B4:C4"/></mergeCells>"#;
    assert_eq!(shown(&xlsx(sheet), "A1:C4").unwrap(), "bb.titb..bbb");
    let white_by_default = rewritten(&xlsx(sheet), "xl/styles.xml", |xml| {
        xml.replace("<font/>", r#"<font><color theme="0"/></font>"#).replace("<xf ", r#"<xf fontId="0" "#)
    });
    assert_eq!(shown(&white_by_default, "A1:A2").unwrap(), "BT");
}

fn constants(bytes: &[u8]) -> Vec<String> {
    let book = Workbook::read(bytes).unwrap();
    assert_eq!(book.sheets[0].formulas().count(), 0);
    book.sheets[0].cells.values().map(|content| content.saved().unwrap().to_string()).collect()
}

#[test]
fn truth_values_that_libreoffice_saves_as_formulas_are_constants() {
    let cells = r#"<sheetData><row><c t="b"><f>TRUE()</f><v>1</v></c><c><f>FALSE()</f></c></row></sheetData>"#;
    assert_eq!(constants(&xlsx(cells)), ["TRUE", "FALSE"]);
    let cell = r#"<table-row><table-cell formula="of:=TRUE()" value-type="float" value="1"/></table-row>"#;
    assert_eq!(constants(&ods("", cell)), ["TRUE"]);
}

#[test]
fn strict_dates_times_and_durations_are_numbers() {
    let texts = ["06:00:00.000", "PT36H0M0.000S", "2020-02-29T18:00:00", "1900-01-01T12:00:00", "1900-03-01", "soon"];
    let cells = texts.map(|text| format!(r#"<c t="d"><v>{text}</v></c>"#)).concat();
    let read = constants(&xlsx(&format!("<sheetData><row>{cells}</row></sheetData>")));
    assert_eq!(read, ["0.25", "1.5", "43890.75", "1.5", "61", "soon"]);
}

#[test]
fn a_shared_formula_moves_both_ways() {
    let sheet = r#"<sheetData><row><c r="A1"><f t="shared" si="0" ref="A1:B2">C1+$C$1</f></c></row><row><c r="B2"><f t="shared" si="0"/></c></row></sheetData>"#;
    let book = Workbook::read(&xlsx(sheet)).unwrap();
    let texts: Vec<String> = book.sheets[0].formulas().map(|(cell, formula, _)| formula.text_at(cell)).collect();
    assert_eq!(texts, ["C1+$C$1", "D2+$C$1"]);
}

#[test]
fn every_kind_of_ods_rule_colours_its_cells() {
    for (condition, wanted) in [
        ("formula-is(AND([.A1]=5;ROW()&gt;2))", "..r.."),
        ("formula-is([.A1]=&quot;al ma&quot;)", "....."),
        ("&gt;2", ".rr.."),
        ("!=5", "r..rr"),
        ("between(MIN(0;1),1)", "r...r"),
        ("begins-with(&quot;al m&quot;)", "...r."),
        ("unique", "r..rr"),
    ] {
        assert_eq!(shown(&ods_with_rule(condition), "A1:A5").unwrap(), wanted, "{condition}");
    }
}

#[test]
fn ods_styles_inherit_and_may_carry_the_rules() {
    let mapped = r#"<style name="ce1" family="table-cell"><map condition="cell-content()=5" apply-style-name="Heir" base-cell-address="Lap.A1"/></style>"#;
    let columns = r#"<table-column default-cell-style-name="ce1"/><table-column default-cell-style-name="Dark"/>"#;
    assert_eq!(shown(&ods(mapped, &format!("{columns}{ODS_DATA}")), "A1:B2").unwrap(), ".KRK");
}

#[test]
fn links_to_other_files_are_noticed() {
    let linked = ods("", r#"<table-row><table-cell formula="of:=['file:///a.ods'#$Lap.A1]"/></table-row>"#);
    assert!(Workbook::read(&linked).unwrap().has(Feature::ExternalLinks));
}

#[test]
fn what_is_no_workbook_or_too_large_is_named() {
    let repeated = ods(
        "",
        r#"<table-row number-rows-repeated="1000000"><table-cell value-type="float" value="1" number-columns-repeated="9"/></table-row>"#,
    );
    let locked = zip_of(&[("META-INF/manifest.xml", "<encryption-data/>")]);
    let whole = xlsx(DATA);
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"1;2", "not an .xlsx"),
        (&whole[..whole.len() / 2], "damaged"),
        (&xlsx(&"<a>".repeat(100_000)), "nested too deeply"),
        (&xlsx(&r#"<a b="/>">"#.repeat(100_000)), "nested too deeply"),
        (&repeated, "more than 500000 filled cells"),
        (&locked, "password"),
    ] {
        let error = Workbook::read(bytes).unwrap_err();
        assert!(format!("{error:?}").contains(cause), "{error:?}");
        assert!(!error.to_string().contains("EOCD"), "{error}");
    }
}

/// Pieces of formulas and conditions, to be strung together at random.
fn scraps() -> impl Strategy<Value = String> {
    let scraps = "A1 $A$2:B 1:2 [.A1] [$Lap.A:.A] Lap! ' &quot; ( ) ( ) , ; { } | 1 0.5 9E+99 - % ^ &amp; &lt; = : #REF! above ő \
                  IF( SUM( INDEX( OFFSET( INDIRECT( MATCH( ROW( COUNTIF( LET( MID( between( formula-is( top-percent(";
    prop::collection::vec(prop::sample::select(scraps.split(' ').collect::<Vec<_>>()), 0..9)
        .prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn any_rule_gives_colours_or_a_refusal_that_names_its_cell(test in scraps()) {
        let sheet = DATA.to_owned() + &rules("A1:A5", &format!(r#"<cfRule type="expression" dxfId="0"><formula>{test}</formula></cfRule>"#));
        for bytes in [xlsx(&sheet), ods_with_rule(&test)] {
            match shown(&bytes, "A1:A6") {
                Ok(letters) => prop_assert!(letters.ends_with('.') && !letters.contains('?')),
                Err(error) => prop_assert!(error.cause().contains("a colour rule of Lap!A"), "{}", error),
            }
        }
    }
}
