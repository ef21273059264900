//! Numbers and names as they are shown.

use flingbox::text::{for_spreadsheet, for_terminal, from_spreadsheet, significant};

#[test]
fn numbers_keep_their_significant_digits() {
    for (value, shown) in [
        (0.0, "0"),
        (1.23456, "1.23"),
        (-0.012349, "-0.0123"),
        (9.999, "10.0"),
        (38011.0, "38011"),
        (5.972e24, "5.97e24"),
    ] {
        assert_eq!(significant(value, 3), shown);
    }
}

#[test]
fn a_name_cannot_steer_a_terminal() {
    assert_eq!(for_terminal("a\u{1b}[2Jb\n"), r"a\u{1b}[2Jb\n");
    assert_eq!(for_terminal("Größte Sonde"), "Größte Sonde");
}

#[test]
fn a_name_is_never_a_formula_and_comes_back_as_it_was() {
    for name in ["=1+1", "+x", "-x", "@x", "\t=x", " =x", "'=x", "''=x", "'Oumuamua", "Plain", ""] {
        let cell = for_spreadsheet(name);
        assert!(!cell.trim_start().starts_with(['=', '+', '-', '@']), "{cell}");
        assert_eq!(from_spreadsheet(&cell), name);
    }
}
