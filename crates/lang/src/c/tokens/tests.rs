use std::ops::Range;

use super::*;

fn words(text: impl AsRef<[u8]>) -> String {
    let list = Dialect::C.tokens(&Program::single("a.c", text.as_ref()));
    list.tokens.iter().map(|token| &*token.word).collect::<Vec<_>>().join(" ")
}

fn spelled(text: &str, at: Range<usize>, word: Option<&str>) -> Option<String> {
    let program = Program::single("a.c", text);
    let replacement = Dialect::C.spell(&program, &Dialect::C.tokens(&program), at, word)?;
    Some(program.edited(&[replacement]).files[0].text.to_string())
}

#[test]
fn names_are_numbered_by_sort_and_scope() {
    assert_eq!(
        words(
            "int f(int a, char *s) { for (int i;;) a += i; int j, v[2]; return g(j); } void g(float abs) { abs; a; }"
        ),
        "int function0 ( int int0 , char * chars0 ) { for ( int int1 ; ; ) int0 += int1 ; int int1 , ints0 [ 2 ] ; \
         return procedure0 ( int1 ) ; } void procedure0 ( float float0 ) { float0 ; <undeclared> ; }"
    );
}

#[test]
fn types_fields_and_macros_are_known() {
    assert_eq!(
        words("#define N(x) x\ntypedef struct s { int n; } T; enum { A }; T *p; int main() { p->n = N(A); }"),
        "#define constant0 ( <parameter> ) <parameter> <end of line> typedef struct <tag> { int field0 ; } type0 ; \
         enum { constant1 } ; type0 * pointer0 ; int main ( ) { pointer0 -> field0 = constant0 ( constant1 ) ; }"
    );
}

#[test]
fn numbers_and_strings_are_cut_small() {
    assert_eq!(words(r#"printf("%d\n", 1.5, 'a');"#), r#"printf ( <" `% `d `\n "> , 1 _. _5 , <' `a '> ) ;"#);
}

#[test]
fn renaming_comments_layout_and_encoding_change_nothing() {
    let plain = words("#include <stdio.h>\nint total;\nint main() { total = 1; puts(\"é\"); }\n");
    let saved = b"\xEF\xBB\xBF# include<stdio.h>\r\nint /* \xE9 */ n; // n\r\nint main()\r\n{\r\n\tn=1;puts(\"\xE9\");}";
    assert_eq!(words(saved), plain);
}

#[test]
fn a_mistake_leaves_the_other_words_alone() {
    assert_eq!(
        words("int main() { int a b\n puts(\"x);\n if (a { b; } }"),
        "int main ( ) { int int0 int1 puts ( <\" `x `) `; if ( int0 { int1 ; } }"
    );
}

#[test]
fn any_bytes_give_tokens_in_order() {
    let pieces: [&[u8]; 20] = [
        b"int ",
        b"x",
        b"(",
        b")",
        b"{",
        b"}",
        b";",
        b"\"",
        b"'",
        b"\\",
        b"\n",
        b"#define ",
        b"#include",
        b"/*",
        b"1e",
        b"\xFF",
        b",",
        b"struct ",
        b"for",
        b"[",
    ];
    let mut seed = 1u64;
    for _ in 0..2000 {
        let mut next = || {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            pieces[(seed >> 33) as usize % pieces.len()]
        };
        let program = Program::single("a.c", (0..24).flat_map(|_| next().to_vec()).collect::<Vec<u8>>());
        let list = Dialect::C.tokens(&program);
        assert!(list.tokens.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
        for index in 0..list.tokens.len() {
            let edits =
                [(index..index, Some(";")), (index..index + 1, None), (index..index + 1, Some("int0"))];
            for edit in edits.into_iter().filter_map(|(at, word)| Dialect::C.spell(&program, &list, at, word))
            {
                assert!(edit.span.end as usize <= program.files[0].text.len());
            }
        }
    }
}

#[test]
fn words_are_spelled_to_fit_their_place() {
    assert_eq!(spelled("int a // c\nint b;", 2..2, Some(";")).unwrap(), "int a; // c\nint b;");
    assert_eq!(spelled("int n; return;", 4..4, Some("int0")).unwrap(), "int n; return n;");
    assert_eq!(spelled("a;\r\n  }\r\nb;", 2..3, None).unwrap(), "a;\r\nb;");
    assert_eq!(spelled("puts(\"a\");", 4..4, Some("`\\n")).unwrap(), "puts(\"a\\n\");");
    assert_eq!(spelled("puts(\"a\");", 4..4, Some("int")), None);
    assert_eq!(spelled("{ int n; } x;", 5..6, Some("int0")), None);
}
