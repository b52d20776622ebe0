CFLAGS = -O2 -Wall -Werror -Isrc

libring.a: src/ring.o src/average.o
	$(AR) rcs $@ $^

tests/%: tests/%.c libring.a
	$(CC) $(CFLAGS) $^ -o $@

test: tests/test_ring tests/test_average
	tests/test_ring
	tests/test_average

.PHONY: test
