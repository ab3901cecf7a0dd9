//! Wrong work that weak tests would let pass, and right work that unfair ones would not.

use super::*;

#[test]
fn a_formula_is_still_tested_when_its_steps_are_taken_over() {
    let model = but(SHOP, "B11 =D4-B10");
    let set = Set::new(&model, "B2:C7 B10", &["D2:D7", "B11"]);
    set.expect(&but(&model, "D2:D7 =B2+C2; B11 =5-B10"), &[Wrong, Fragile]);
}

#[test]
fn a_typed_step_is_not_followed_by_typing_it_again() {
    shop().expect(&but(SHOP, "D8 48.5; B11 =B10-48.5"), &[Right, Typed, Fragile]);
}

#[test]
fn a_typed_result_on_the_way_is_no_question() {
    let set = Set::new(SHOP, "B2:C7 B10", &["B11"]);
    let reasons = set.expect(&but(SHOP, "D8 48.5"), &[Fragile]);
    assert!(reasons[0].contains("It comes from D8"), "{reasons:?}");
}

#[test]
fn a_constant_column_is_an_input_in_any_layout() {
    let set = Set::new(&but(ORDERS, "C1:D1 Months Monthly; C2:C7 3; D2:D7 =B2/C2"), "B2:C7", &["D2:D7"]);
    let moved = "B3:E3 Order Amount Months Monthly; B4:B9 a b c d e f; C4:C9 120 45 310 87 260 153; D4:D9 3";
    set.expect(&but(moved, "E4:E9 =C4/3"), &[Fragile]);
}

#[test]
fn one_right_cell_is_not_one_that_is_right_by_chance() {
    let model =
        "A1:D1 Pay Rating Mood New; A2:A501 11 23 15; B2:B501 3 4 4 3 3; C2:C501 4 4 1; D2:D501 =IF(B2=4,A2+1,A2-1)";
    let set = Set::new(model, "A2:C501", &["D2:D501; require = 'one-cell'"]);
    assert_eq!(set.mark(&but(model, "D2:D501 =IF(C2=4,A2+1,A2-1)"))[0].points, Some(0.0));
}

#[test]
fn a_sliding_lookup_is_found_though_both_lists_are_sorted() {
    let model = "A1:B1 Code Name; A2:A7 101 102 103 104 105 106; B2:B7 a b c d e f
        D1:E1 Ordered Name; D2:D7 101 102 103 104 105 106; E2:E7 =VLOOKUP(D2,$A$2:$B$7,2,FALSE)";
    let set = Set::new(model, "A2:B7 D2:D7", &["E2:E7"]);
    set.expect(&but(model, "E2:E7 =VLOOKUP(D2,A2:B7,2,FALSE)"), &[Fragile]);
}

#[test]
fn two_criteria_are_changed_together() {
    let model = r#"A1:C1 Shop Item Sold; A2:A5 east west east north; B2:B5 tea tea jam tea; C2:C5 4 7 2 9; E1:E2 Shop Item
        F1 east; F2 tea; F3 =IF(COUNTIFS(A2:A5,F1,B2:B5,F2),SUMIFS(C2:C5,A2:A5,F1,B2:B5,F2),"none")"#;
    Set::new(model, "F1 F2", &["F3"]).expect(&but(model, "F3 =SUMIFS(C2:C5,A2:A5,F1,B2:B5,F2)"), &[Fragile]);
}

#[test]
fn a_code_is_not_changed_to_one_from_another_table() {
    let model = r#"A1:B1 Code Status; A2:A5 S M D M; B2:B5 =IF(A2="S","single",IF(A2="M","married","divorced"))
        [Other]; A1:A6 Class A B D S M"#;
    let pupil = model.replace(r#""divorced""#, r#"IF(A2="D","divorced")"#);
    Set::new(model, "S!A2:A5", &["S!B2:B5"]).expect(&pupil, &[Right]);
}

#[test]
fn records_may_be_counted_in_any_column() {
    let model = but(ORDERS, "D1 Orders; D2 =COUNT(B2:B7)");
    Set::new(&model, "B2:B7", &["D2"]).expect(&but(&model, "D2 =COUNTA(A2:A7)"), &[Right]);
}

#[test]
fn a_tie_does_not_let_a_hand_picked_answer_pass() {
    let model =
        "A1:B1 Name Score; A2:A7 f b e d c a; B2:B7 9 9 9 9 9 4; D1 Best; D2 =INDEX(A2:A7,MATCH(MAX(B2:B7),B2:B7,0))";
    assert_ne!(Set::new(model, "A2:B7", &["D2"]).mark(&but(model, "D2 =A2"))[0].outcome, Right);
}
