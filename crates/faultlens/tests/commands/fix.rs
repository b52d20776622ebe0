use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use bstr::ByteSlice;

use crate::workspace::{FAULTY, Workspace, correct};

/// As an old Windows editor saves it.
fn untidy() -> Vec<u8> {
    [&b"\xEF\xBB\xBF"[..], FAULTY.as_bytes(), b"/* caf\xE9 */"].concat().replace("\n", "\r\n")
}

#[test]
fn the_patch_applies_byte_for_byte_and_nothing_is_written() {
    let workspace = Workspace::new(untidy());
    workspace.write("fix.patch", workspace.run("fix sum.c", 1).stdout);
    assert_eq!(workspace.read("sum.c"), untidy());
    let mut patch = Command::new("patch");
    let patched = patch.args(["-p0", "--binary", "-i", "fix.patch"]).current_dir(workspace.path("")).output();
    assert!(patched.unwrap().status.success());
    workspace.run("locate sum.c", 0);
}

#[test]
fn write_changes_one_line_and_keeps_bytes_links_and_permissions() {
    let workspace = Workspace::new(untidy());
    fs::set_permissions(workspace.path("sum.c"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("sum.c", workspace.path("link.c")).unwrap();
    workspace.run("fix link.c --write", 1);

    let (old, new) = (untidy(), workspace.read("sum.c"));
    let pairs = old.lines_with_terminator().zip(new.lines_with_terminator());
    let changed: Vec<_> = pairs.filter(|(old, new)| old != new).map(|(_, new)| new).collect();
    assert!(changed.len() == 1 && changed[0].ends_with(b"\r\n"), "{:?}", new.as_bstr());
    assert!(workspace.path("link.c").is_symlink());
    assert_eq!(workspace.path("sum.c").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    workspace.run("locate sum.c", 0);
}

#[test]
fn with_no_fix_there_is_no_patch_and_no_change() {
    let workspace = Workspace::new(correct());
    assert_eq!(workspace.run("fix sum.c --write", 0).stdout, b"");
    // No program answers one input in two ways.
    workspace.write("tests/4.in", "3\n");
    workspace.write("tests/4.out", "7\n");
    assert_eq!(workspace.run("fix sum.c --write --effort quick", 1).stdout, b"");
    assert_eq!(workspace.read("sum.c"), correct().as_bytes());
}

#[test]
fn a_read_only_file_is_left_alone() {
    let workspace = Workspace::new(FAULTY);
    fs::set_permissions(workspace.path("sum.c"), fs::Permissions::from_mode(0o444)).unwrap();
    assert!(workspace.run("fix sum.c --write", 2).stderr.contains_str("read-only"));
    assert_eq!(workspace.read("sum.c"), FAULTY.as_bytes());
}
