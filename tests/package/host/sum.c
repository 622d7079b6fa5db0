/* Long enough for the JIT to take over. */
int main(void) {
    volatile int sum = 0;
    for (int n = 1; n <= 10000; n++) sum += n;
    return sum / 1000000;
}
