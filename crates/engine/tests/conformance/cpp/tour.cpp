#include <bits/stdc++.h>
using namespace std;

#define int long long
#define rep(i, n) for (int i = 0; i < (n); i++)
#define F(i, n) rep(i, n)
const int MOD = 1'000;

constexpr int triangle(int n) {
    int sum = 0;
    for (int i = 1; i <= n; i++) sum += i;
    return sum;
}

template <class T> void raise_to(T &best, const T &other) {
    if (best < other) best = other; // @is raised @runs 3 @taken 2
}

struct Counter {
    int total = 0;
    explicit Counter(int start) : total(start) {}
    void add(int amount) { total += amount; } // @runs 3
    bool operator<(const Counter &other) const { return total < other.total; }
};

signed main() {
    ios::sync_with_stdio(false);
    int n, best = 0;
    cin >> n; // @is n @value n = 3
    vector<int> items(n); // @from n
    rep(i, n) cin >> items[i]; // @taken 3 @is items
    Counter counter(5);
    for (int item : items) { // @from items @value item = 9
        raise_to(best, item); // @from raised
        counter.add(item);
    }
    sort(items.begin(), items.end(), [](int a, int b) {
        return a > b;
    });
    function<int(int)> factorial = [&](int k) -> int {
        return k < 2 ? 1 : k * factorial(k - 1); // @runs 7
    };
    map<string, int> ages{{"ann", 31}};
    ages["bob"] = 4;
    for (auto &[name, age] : ages) cout << name << '=' << age << ' '; // @prints bob
    F(i, 2) if (items[i] > 0 and not(i > 5)) cout << items[i] << " ";
    try {
        throw runtime_error(R"(for "while")");
    } catch (const exception &error) {
        cout << error.what() << endl; // @prints while
    }
    static_assert(triangle(3) == 6);
    string word = "end";
    cout << best << " " << counter.total << " " << factorial(7) % MOD << " " << word[3] + 0 << word; // @prints end
}
