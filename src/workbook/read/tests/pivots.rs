use crate::workbook::skeletons::{PIVOT_TABLE, xlsx_with, xlsx_with_pivot_table, zip_of};
use crate::workbook::{Area, PivotLine, PivotTable, Workbook};

fn outline(table: &PivotTable) -> String {
    let data: Vec<_> = table.data_fields.iter().map(|data| format!("{} of {}", data.function, data.field)).collect();
    format!("{} from {}: {data:?} by {:?}", table.area, table.source.as_ref().unwrap().text, table.row_fields)
}

const OUTLINE: &str = r#"A1:C7 from Lap!$A$1:$C$9: ["sum of Price", "average of Price"] by ["Town", "Year"]"#;

#[test]
fn an_xlsx_pivot_table_says_what_each_row_and_column_stands_for() {
    let book = Workbook::read(&xlsx_with_pivot_table("", PIVOT_TABLE)).unwrap();
    let table = &book.sheets[0].pivot_tables[0];
    assert_eq!(outline(table), OUTLINE);
    let line = |line: &PivotLine| line.items.iter().fold(line.index.to_string(), |all, item| format!("{all} {item}"));
    assert_eq!(
        table.rows.iter().map(line).collect::<Vec<_>>(),
        ["1 Győr", "2 Győr 2019", "3 Győr 2020", "4 Pécs", "5 Pécs 2020", "6"]
    );
    let columns: Vec<_> = table.columns.iter().map(|line| (line.index, line.data_field)).collect();
    assert_eq!((columns, Some(table.area)), (vec![(1, Some(0)), (2, Some(1))], Area::parse("A1:C7")));
}

#[test]
fn an_ods_pivot_table_names_its_fields() {
    let content = r#"<document-content><body><spreadsheet><table name="Lap"/><data-pilot-tables>
<data-pilot-table target-range-address="Lap.A1:Lap.C7"><source-cell-range cell-range-address="Lap.$A$1:Lap.$C$9"/>
<data-pilot-field source-field-name="" is-data-layout-field="true" orientation="row"/>
<data-pilot-field source-field-name="Town" orientation="row"/><data-pilot-field source-field-name="Year" orientation="row"/>
<data-pilot-field source-field-name="Price" orientation="data" function="sum"/>
<data-pilot-field source-field-name="Price" orientation="data" function="average"/>
</data-pilot-table></data-pilot-tables></spreadsheet></body></document-content>"#;
    assert_eq!(
        outline(&Workbook::read(&zip_of(&[("content.xml", content)])).unwrap().sheets[0].pivot_tables[0]),
        OUTLINE
    );
}

#[test]
fn a_measure_of_the_data_model_stands_for_the_column_that_it_sums_up() {
    let cache = r#"<pivotCacheDefinition><cacheFields>
        <cacheField name="[Measures].[Sum of Price]" caption="Sum of Price" hierarchy="1"/></cacheFields>
        <cacheHierarchies><cacheHierarchy caption="Price"/>
        <cacheHierarchy caption="Sum of Price"><extLst><ext><cacheHierarchy aggregatedColumn="0"/></ext></extLst></cacheHierarchy>
        </cacheHierarchies></pivotCacheDefinition>"#;
    let table = r#"<pivotTableDefinition><location ref="A1:A2"/></pivotTableDefinition>"#;
    let book = Workbook::read(&xlsx_with("", &[("pivotTable", table), ("pivotCacheDefinition", cache)])).unwrap();
    assert_eq!(book.sheets[0].pivot_tables[0].fields[0].heading, "Price");
}
