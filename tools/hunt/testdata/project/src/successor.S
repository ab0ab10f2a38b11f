	.globl successor
successor:
	lea 1(%rdi), %eax
	ret
	.section .note.GNU-stack,"",@progbits
