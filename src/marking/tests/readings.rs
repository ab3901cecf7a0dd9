//! Workbooks that are easily misread. Right work in them is right, or a question, and never loses a point.

use super::*;

#[test]
fn the_model_may_have_its_data_on_each_sheet_and_the_pupil_only_once() {
    let model = format!("[S]; {ORDERS}; D1 Most; D2 =MAX(B2:B7); [T]; {ORDERS}; D1 Large; D2 =COUNTIF(B2:B7,\">100\")");
    let set = Set::new(&model, "S!B2:B7 T!B2:B7", &["S!D2", "T!D2"]);
    let once = but(ORDERS, "F4:F5 Most Large; G4 =LARGE(B2:B7,1); G5 =SUMPRODUCT(--(B2:B7>100))");
    set.expect(&once, &[Right, Right]);
    set.expect(&but(&once, r#"G5 =COUNTIF(B2:B7,">=100")"#), &[Right, Fragile]);
}

#[test]
fn the_pupil_may_have_the_data_on_each_sheet_and_the_model_only_once() {
    let set = Set::new(&but(ORDERS, "D1:E1 Most Sum; D2 =MAX(B2:B7); E2 =SUM(B2:B7)"), "B2:B7", &["D2", "E2"]);
    let twice = format!("[S]; {ORDERS}; D1 Most; D2 =LARGE(B2:B7,1); [T]; {ORDERS}; D1 Sum; D2 =SUMPRODUCT(B2:B7)");
    set.expect(&twice, &[Right, Right]);
}

#[test]
fn an_example_that_came_with_the_task_earns_nothing() {
    let book = |work: &str| format!("[S]; {work}; [Example]; {SHOP}");
    let set = Set::new(&book(SHOP), "S!B2:C7 S!B10", &["S!D2:D7", "S!D8", "S!B11"]);
    set.expect(&book(&but(SHOP, "D2:D8 -; B11 -")), &[Missing; 3]);
}

#[test]
fn a_line_at_the_end_that_may_be_no_record_costs_nothing_unasked() {
    let model = "A1:D1 Name Pay Hours Wage; A2:A7 a b c d e f; B2:B7 12 15 11 19 14 17; C2:C7 38 40 21 35 42 30
        D2:D7 =B2*C2; F1 Hours; F2 =SUM(C2:C7)";
    let set = Set::new(model, "B2:C7", &["D2:D7", "F2"]);
    assert!(set.mark(&but(model, "B8:C8 99 7")).iter().all(|it| it.points != Some(0.0)));
    set.expect(&but(model, "A8:C8 g 99 7"), &[Incomplete, Wrong]);
}

#[test]
fn the_models_formula_on_data_that_are_not_known_is_a_question() {
    let set = Set::new(&but(ORDERS, "D1 Sum; D2 =SUM(B2:B7)"), "B2:B7", &["D2"]);
    let marked = set.mark(&but(ORDERS, "H11:H15 5 9 4 8 3; D1 Sum; D2 =SUM(H11:H15)"));
    assert_ne!(marked[0].points, Some(0.0), "{}", marked[0].reason);
}

#[test]
fn a_slip_in_a_helper_is_named_with_its_cause() {
    let set = Set::new(SHOP, "B2:C7 B10", &["B11"]);
    let reasons = set.expect(&but(SHOP, "D8 =SUM(D2:D6)"), &[Wrong]);
    assert!(reasons[0].contains("It comes from D8") && reasons[0].contains("leaves out D7"), "{reasons:?}");
}

#[test]
fn the_cells_of_a_pivot_table_are_found_with_it() {
    use crate::workbook::{Area, PivotTable};
    let with_pivot = |lines: &str, area: &str| {
        let mut book = crate::marking::testing::book(lines);
        book.sheets[1].pivot_tables.push(PivotTable {
            name: String::new(),
            area: Area::parse(area).unwrap(),
            source: None,
            row_fields: Vec::new(),
            column_fields: Vec::new(),
            filter_fields: Vec::new(),
            slicer_fields: Vec::new(),
            fields: Vec::new(),
            data_fields: Vec::new(),
            rows: Vec::new(),
            columns: Vec::new(),
        });
        book
    };
    let model =
        with_pivot(&format!("[S]; {ORDERS}; [Sums]; A3:B6 Kind Sum_of_Amount big 843 small 132 Total 975"), "A3:B6");
    let pupil = with_pivot(&format!("[S]; {ORDERS}; [Mine]; D8:E11 Labels Összeg big 843 small 132 All 975"), "D8:E11");
    let task =
        crate::marking::task::Task::from_toml("[[item]]\nid = 'a'\ncheck = 'values'\ncells = 'Sums!B4:B6'", &model);
    let places = crate::marking::locate::carry_over(&model, &pupil, &task.unwrap()).unwrap();
    let heading = crate::workbook::Range::new(1, Area::parse("B3").unwrap());
    assert_eq!(places.range(heading).map(|it| it.area.to_string()).as_deref(), Some("E8"));
}

#[test]
fn a_model_that_divides_by_its_number_of_columns_takes_the_pupils_number() {
    let model = "A1:G1 Name T1 T2 T3 T4 Total Mean; A2:A6 a b c d e; B2:E6 40 72 38 45 69 41 84 36 47 93 57
        F2:F6 =SUM(B2:E2); G2:G6 =F2/4";
    let three = "A1:F1 Name T1 T2 T3 Total Mean; A2:A5 p q r s; B2:D5 41 35 88 64 39; E2:E5 =SUM(B2:D2); F2:F5 =E2/3";
    let set = Set::new(model, "B2:E6", &["F2:F6", "G2:G6"]);
    set.expect(three, &[Right, Right]);
    set.expect(&but(three, "F2:F5 =AVERAGE(B2:D2)"), &[Right, Right]);
    set.expect(&but(three, "F2:F5 =E2/4"), &[Right, Unsure]);
}

#[test]
fn a_result_by_any_method_may_stand_anywhere() {
    let set = Set::new(
        &format!("[S]; {ORDERS}; [Answers]; A1 Sum; B1 =SUM(S!B2:B7)"),
        "S!B2:B7",
        &["Answers!B1; check = 'values'"],
    );
    set.expect(&but(ORDERS, "H9 =B2+B3+B4+B5+B6+B7"), &[Right]);
    set.expect(&but(ORDERS, "H9 They_come_to_975_in_all"), &[Unsure]);
    set.expect(&format!("[S]; {ORDERS}; [Answers]; A1 Sum; B1 822"), &[Wrong]);
}

#[test]
fn rules_on_copies_of_the_data_are_not_taken_for_one_another() {
    use crate::workbook::{Area, Paint, Rgb, Rule, Test};
    let with_rules = |limits: &[(usize, &str)]| {
        let mut book = crate::marking::testing::book(&format!("[S]; {ORDERS}; [T]; {ORDERS}"));
        for &(sheet, limit) in limits {
            let (area, paint) = (Area::parse("B2:B7").unwrap(), Paint { fill: Some(Rgb::BLACK), font: None });
            let (areas, origin, test) = (vec![area], area.first, Test::Compare(">", limit.into()));
            let rule = Rule { areas, origin, test, preset: None, paint, emphasis: Default::default(), stops: false };
            book.sheets[sheet].rules.push(rule);
        }
        book
    };
    let model = with_rules(&[(0, "100"), (1, "200")]);
    let items = "inputs = ['S!B2:B7', 'T!B2:B7']
        item = [{ id = 'a', check = 'colour-rule', cells = 'S!B2:B7' }, { id = 'b', check = 'colour-rule', cells = 'T!B2:B7' }]";
    let set = Set { task: crate::marking::task::Task::from_toml(items, &model).unwrap(), model };
    let points = |limits| Vec::from_iter(set.mark_book(&with_rules(limits)).iter().map(|it| it.points));
    assert_eq!(points(&[(0, "200"), (1, "100")]), [Some(1.0); 2]);
    assert_eq!(points(&[]), [Some(0.0); 2]);
}

#[test]
fn the_sheets_of_other_exercises_are_left_aside() {
    let model = "A1 Printer_running_costs; A2:C2 Printer Cartridge Pages; A3:A5 Epsilon Harvey Zero; B3:B5 40 90 370
        C3:C5 200 1000 11000; D2 Cost_per_page; D3:D5 =B3/C3";
    let pets = "[Pets]; A1 Keeping_an_animal; A2:D2 Animal Food Months Monthly; A3:A5 cat dog fish; B3:B5 132 252 24
        C3:C5 12 12 6; D3:D5 =B3/C3";
    let set = Set::new(model, "B3:C5", &["D3:D5"]);
    set.expect(&format!("{pets}; [Mine]; {model}"), &[Right]);
    set.expect(&format!("{pets}; [Mine]; {}", but(model, "D3:D5 -")), &[Missing]);
}

#[test]
fn a_model_with_a_sheet_for_each_step_finds_the_steps_on_one() {
    let model = format!("[One]; {ORDERS}; C1 Tax; C2:C7 =B2*0.27; [Two]; {ORDERS}; C1 Discount; C2:C7 =B2*0.1");
    let set = Set::new(&model, "One!B2:B7 Two!B2:B7", &["One!C2:C7", "Two!C2:C7"]);
    let own = "B3:E3 Order Amount Discount Tax; B4:B8 a b c d e; C4:C8 9 31 14 52 27; D4:D8 =C4/10; E4:E8 =27%*C4";
    set.expect(own, &[Right, Right]);
}

#[test]
fn a_summary_in_another_order_is_right_unless_its_labels_say_otherwise() {
    let data = "A1:C1 North South East; A2:C7 12 45 31 87 26 15 53 64 9 71 38 22 94 17 66 48 29 83";
    let set = Set::new(
        &but(data, "F1 Most; E2:E4 North South East; F2 =MAX(A2:A7); F3 =MAX(B2:B7); F4 =MAX(C2:C7)"),
        "A2:C7",
        &["F2:F4"],
    );
    let summary =
        |labels| but(data, &format!("I4 Most; H5:H7 {labels}; I5 =MAX(A2:A7); I6 =MAX(C2:C7); I7 =MAX(B2:B7)"));
    set.expect(&summary("first second third"), &[Right]);
    set.expect(&summary("North South East"), &[Unsure]);
}

#[test]
fn an_answer_under_another_items_heading_is_a_question() {
    let model = but(ORDERS, "C1:D1 Growth Share; C3:C7 =B3-B2; D3:D7 =C3/B2");
    Set::new(&model, "B2:B7", &["C3:C7", "D3:D7"])
        .expect(&but(ORDERS, "C1 Growth; C3:C7 =(B3-B2)/B2"), &[Wrong, Unsure]);
}

#[test]
fn a_workbook_without_formulas_raises_no_question() {
    let typed = "C3:F3 Thing Each Count Sum; C4:C6 pen ink pad; D4:E6 2 3 7 1 4 5; F4:F6 6 7 20; F8 33";
    assert_eq!(Vec::from_iter(shop().mark(typed).iter().map(|it| it.points)), [Some(0.0); 3]);
}

#[test]
fn a_setting_may_be_typed_on_every_line() {
    let model = but(ORDERS, "C1:D1 Postage Due; C2 15; D2:D7 =B2+$C$2");
    Set::new(&model, "B2:B7 C2", &["D2:D7"]).expect(&but(&model, "C2:C7 15; D2:D7 =B2+C2"), &[Right]);
}

#[test]
fn a_subtotal_follows_the_pupils_own_filter() {
    use crate::workbook::{Line, Visibility};
    let filtered = |formula: &str, row: u32| {
        let mut book = crate::marking::testing::book(&but(ORDERS, &format!("D1 {formula}")));
        book.sheets[0].set_rows([(row, Line { visibility: Visibility::Filtered, size: None })].into_iter());
        book
    };
    let set = Set { model: filtered("=SUBTOTAL(9,B2:B7)", 2), ..Set::new(&but(ORDERS, "D1 =B2"), "B2:B7", &["D1"]) };
    let outcome = |formula| set.mark_book(&filtered(formula, 4))[0].outcome;
    assert_eq!([outcome("=SUBTOTAL(109,B2:B7)"), outcome("=SUM(B2:B7)")], [Right, Wrong]);
}

#[test]
fn groups_may_be_listed_in_any_order_with_their_labels() {
    let data = "A1:B1 Kind Amount; A2:A9 tea jam tea oil jam oil tea jam; B2:B9 120 45 310 87 260 153 98 71; E1 Sum";
    let sums = r#"D2:D4 jam oil tea; E2 =SUMIF(A2:A9,"jam",B2:B9); E3 =SUMIF(A2:A9,"oil",B2:B9); E4 =SUMIF(A2:A9,"tea",B2:B9)"#;
    let set = Set::new(&but(data, sums), "A2:B9", &["E2:E4"]);
    for labels in ["D2:D4 oil tea jam", "D2 =UNIQUE(A2:A9)"] {
        set.expect(&but(data, &format!("{labels}; E2:E4 =SUMIF($A$2:$A$9,D2,$B$2:$B$9)")), &[Right]);
    }
}

#[test]
fn a_model_with_random_data_takes_no_point_for_typed_ones() {
    let model = "A1:C1 One Two Sum; A2:B6 =RANDBETWEEN(1,50); C2:C6 =A2+B2";
    let marked = Set::new(model, "", &["C2:C6"]).mark("D4:G4 One Two Three Sum; D5:F8 4 9 17 23 8; G5:G8 =SUM(D5:F5)");
    assert_ne!(marked[0].points, Some(0.0), "{}", marked[0].reason);
}

#[test]
fn a_limit_of_ones_own_is_a_question_with_data_of_ones_own() {
    let model = but(ORDERS, r#"C1 Large; C2:C7 =IF(B2>100,"yes","no"); E1:F1 Target 100"#);
    let set = Set::new(&model, "B2:B7", &["C2:C7"]);
    let own = but(&model, r#"B2:B7 520 145 610 387 460 953; C2:C7 =IF(B2>500,"yes","no")"#);
    set.expect(&but(&own, "F1 500"), &[Unsure]);
    set.expect(&own, &[Wrong]);
}

#[test]
fn a_copy_of_long_data_is_no_other_exercise() {
    let names =
        Vec::from_iter((0..40_u8).map(|it| format!("name{}{}", (b'a' + it % 20) as char, (b'a' + it / 20) as char)));
    let names = Vec::from_iter(names.iter().map(|it| it.chars().rev().collect::<String>())).join(" ");
    let data = format!("A1:C1 Name Score Bonus; A2:A41 {names}; B2:B41 34 71 55 12 68 49 80");
    let given = format!("[Task]; {data}; F1 Work_out_every_pupils_bonus_points_from_their_written_results");
    let set = Set::new(&but(&given, "C2:C41 =B2*2"), "Task!B2:B41", &["Task!C2:C41"]);
    set.expect(&format!("{given}; [Solution]; {data}; C2:C41 =2*B2"), &[Right]);
}

#[test]
fn results_in_the_wrong_rows_are_wrong_in_a_moved_table_too() {
    let set = Set::new(&but(ORDERS, "C1 Double; C2:C7 =B2*2"), "B2:B7", &["C2:C7"]);
    let moved = "A2:C2 Order Amount Double; A3:A8 a b c d e f; B3:B8 120 45 310 87 260 153";
    let marked = set.mark(&but(moved, "C3 =B8*2; C4 =B7*2; C5 =B6*2; C6 =B5*2; C7 =B4*2; C8 =B3*2"));
    assert_ne!(marked[0].outcome, Right);
}

#[test]
fn a_change_of_unit_is_not_taken_for_a_count() {
    let model = "A1 Grams; A2:A11 340 710 550 120 680 490 800; C1 Kilograms; D1 =SUM(A2:A11)/1000";
    Set::new(model, "A2:A11", &["D1"]).expect(&but(model, "A12:A14 270 630 410; D1 =SUM(A2:A14)/1000"), &[Right]);
}
