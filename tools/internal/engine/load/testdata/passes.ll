; Each function shows one thing that decoding does. passes.txt has the code that it gives.

; Locals live in registers, and a comparison folds into its branch.
define i32 @loop(i32 %n) noinline {
  %i = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %now = load i32, ptr %i
  %more = icmp slt i32 %now, %n
  br i1 %more, label %body, label %done
body:
  %again = load i32, ptr %i
  %next = add i32 %again, 1
  store i32 %next, ptr %i
  br label %head
done:
  %last = load i32, ptr %i
  ret i32 %last
}

; A field's offset folds into the access, and a sign extension into the index.
define void @address(ptr %p, i32 %i) {
  %wide = sext i32 %i to i64
  %field = getelementptr { i64, i16 }, ptr %p, i64 %wide, i32 1
  store i16 7, ptr %field
  ret void
}

; A branch to a UBSan handler becomes a check.
define i32 @checked(i32 %a, i32 %b) {
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %sum = extractvalue { i32, i1 } %pair, 0
  %bad = extractvalue { i32, i1 } %pair, 1
  br i1 %bad, label %handler, label %next
handler:
  call void @__ubsan_handle_add_overflow(ptr null, i64 0, i64 0)
  br label %next
next:
  ret i32 %sum
}

; But not where the path goes on elsewhere, or with other values.
define i32 @threaded(i1 %bad) {
  br i1 %bad, label %handler, label %next
handler:
  call void @__ubsan_handle_add_overflow(ptr null, i64 0, i64 0)
  br label %next
next:
  %result = phi i32 [ 1, %0 ], [ 2, %handler ]
  ret i32 %result
}

; Nor does a block that has just got a check pass for a handler.
define void @guarded(i1 %wanted, i1 %bad) {
  br label %start
inner:
  br i1 %bad, label %handler, label %next
handler:
  call void @__ubsan_handle_add_overflow(ptr null, i64 0, i64 0)
  br label %next
start:
  br i1 %wanted, label %inner, label %next
next:
  ret void
}

; Sides without effects may be merged, and a store keeps its side out of that.
define i8 @sides(i8 %x, ptr %p) {
  %big = icmp ugt i8 %x, 9
  br i1 %big, label %halve, label %joined
halve:
  %half = lshr i8 %x, 1
  br label %joined
joined:
  %y = phi i8 [ %x, %0 ], [ %half, %halve ]
  %zero = icmp eq i8 %y, 0
  br i1 %zero, label %write, label %done
write:
  store i8 1, ptr %p
  br label %done
done:
  ret i8 %y
}

; Vectors are split, and lanes that nothing reads are dropped.
define i16 @lanes(<4 x i16> %v) {
  %doubled = add <4 x i16> %v, %v
  %third = extractelement <4 x i16> %doubled, i32 2
  ret i16 %third
}

; The distance between two pointers exposes both.
define i64 @distance(ptr %a, ptr %b) {
  %x = ptrtoint ptr %a to i64
  %y = ptrtoint ptr %b to i64
  %d = sub i64 %x, %y
  ret i64 %d
}

; What the engine cannot run fails only where it stands.
define void @gap(i32 %n) {
  switch i32 %n, label %done [ i32 3, label %odd ]
odd:
  call void asm sideeffect "wrmsr", ""()
  br label %done
done:
  ret void
}

declare void @__ubsan_handle_add_overflow(ptr, i64, i64)
