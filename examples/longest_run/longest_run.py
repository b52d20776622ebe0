# Reads a word, and prints the letter with the longest unbroken run and that run's length.
word = input().strip()
best_letter, best_length = word[0], 1
length = 1
for i in range(1, len(word) - 1):
    if word[i] == word[i - 1]:
        length += 1
    else:
        length = 1
    if length > best_length:
        best_letter, best_length = word[i], length
print(f"{best_letter} {best_length}")
