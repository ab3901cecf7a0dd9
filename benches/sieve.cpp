// The baseline for the Chomp solver: walk the positions in rank order, and let each lost one mark its parents.
// Usage: sieve COLS ROWS. Prints the number of lost positions.

#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

namespace {

class Sieve {
public:
    Sieve(int columns, int rows)
        : cols(columns), height(rows), heights(columns), weight(columns, std::vector<uint64_t>(rows + 2)) {
        for (int col = cols - 1; col >= 0; --col) {
            for (int h = 1; h <= height + 1; ++h) {
                weight[col][h] = weight[col][h - 1] + (col + 1 == cols ? 1 : weight[col + 1][h]);
            }
        }
        won.resize(weight[0][height + 1] / 64 + 1);
    }

    uint64_t count_lost() {
        uint64_t lost = 0;
        // Rank 0 is the empty board, which the player to move has won.
        for (uint64_t rank = 1; rank < weight[0][height + 1]; ++rank) {
            int col = cols - 1;
            while (col > 0 && heights[col] == heights[col - 1]) heights[col--] = 0;
            ++heights[col];
            if ((won[rank / 64] >> (rank % 64) & 1) == 0) {
                ++lost;
                mark_parents(rank);
            }
        }
        return lost;
    }

private:
    // A parent differs in one run of equally high columns.
    void mark_parents(uint64_t rank) {
        for (int start = 0, end = 0; start < cols; start = end) {
            while (end < cols && heights[end] == heights[start]) ++end;
            raise_run(start, end, start == 0 ? height : heights[start - 1], rank);
        }
    }

    void raise_run(int col, int end, int limit, uint64_t rank) {
        const uint64_t base = rank - weight[col][heights[col]];
        for (int h = heights[col] + 1; h <= limit; ++h) {
            const uint64_t parent = base + weight[col][h];
            won[parent / 64] |= uint64_t{1} << (parent % 64);
            if (col + 1 < end) raise_run(col + 1, end, h, parent);
        }
    }

    int cols;
    int height;
    std::vector<int> heights;
    std::vector<std::vector<uint64_t>> weight;
    std::vector<uint64_t> won;
};

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    std::cout << Sieve(std::stoi(argv[1]), std::stoi(argv[2])).count_lost() << '\n';
}
