%pair = type { i8, i128, <3 x i16>, x86_fp80 }
%packed = type <{ i8, i32 }>

@wide = global i128 -2
@extended = constant x86_fp80 0xK4000C000000000000001
@inside = global ptr getelementptr (%pair, ptr @record, i64 0, i32 2)
@record = global %pair zeroinitializer
@tight = global %packed <{ i8 1, i32 2 }>
@absent = extern_weak global i32

; The blocks are out of order, so values are used before they are defined.
define i32 @count(ptr byval(%pair) %p, i32 %n) noinline !dbg !3 {
entry:
  br label %loop
done:
  %twice = add i32 %next, %next, !dbg !4
  ret i32 %twice
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "count.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "count", file: !1, line: 7, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 2, column: 5, scope: !5, inlinedAt: !7)
!5 = distinct !DILexicalBlock(scope: !6, file: !1, line: 1)
!6 = distinct !DISubprogram(name: "twice", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocation(line: 9, column: 3, scope: !3)
