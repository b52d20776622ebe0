// Reads n numbers and q questions. For each question, prints how many numbers lie from low to high.
#include <bits/stdc++.h>
using namespace std;

#define rep(i, n) for (int i = 0; i < (n); i++)

int main() {
    ios::sync_with_stdio(false);
    int n, q;
    cin >> n >> q;
    vector<int> numbers(n);
    rep(i, n) cin >> numbers[i];
    sort(numbers.begin(), numbers.end());
    auto count_between = [&](int low, int high) {
        auto first = lower_bound(numbers.begin(), numbers.end(), low);
        auto last = lower_bound(numbers.begin(), numbers.end(), high);
        return last - first;
    };
    rep(i, q) {
        int low, high;
        cin >> low >> high;
        cout << count_between(low, high) << "\n";
    }
}
