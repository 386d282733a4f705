//! Findings of the fuzz targets that no vector can express.

#[test]
fn a_stretch_that_comes_back_to_itself_is_no_change() {
    unpercent_fuzz::replay("repair", "macintosh", 0x605b, 0, b"0\x94p\x81");
}
