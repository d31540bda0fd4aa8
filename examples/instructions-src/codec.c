// Encodes batches of sensor readings as deltas in variable-length integers, and decodes them again.
// It executes the same instructions on every run.
//
// -DCHECKSUM_BLOCKS makes `encode` checksum the last reading of each block, for 3% more work.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { BATCHES = 200, READINGS = 4096, BLOCK_READINGS = 8, MAX_VARINT_BYTES = 5 };

typedef struct {
    uint8_t bytes[READINGS * MAX_VARINT_BYTES];
    size_t length;
    uint32_t checksum;
} Packet;

static void read_sensor(uint32_t seed, int32_t readings[READINGS]) {
    int32_t level = 0;
    for (size_t i = 0; i < READINGS; i++) {
        seed = seed * 1664525 + 1013904223;
        level += (int32_t)(seed >> 23) - 256;
        readings[i] = level;
    }
}

static void encode(const int32_t readings[READINGS], Packet *packet) {
    uint8_t *next = packet->bytes;
    int32_t previous = 0;
    for (size_t block = 0; block < READINGS; block += BLOCK_READINGS) {
        for (size_t i = block; i < block + BLOCK_READINGS; i++) {
            int32_t delta = readings[i] - previous;
            uint32_t zigzag = delta < 0 ? ~((uint32_t)delta << 1) : (uint32_t)delta << 1;
            for (; zigzag >= 0x80; zigzag >>= 7)
                *next++ = (uint8_t)(zigzag | 0x80);
            *next++ = (uint8_t)zigzag;
            previous = readings[i];
        }
#ifdef CHECKSUM_BLOCKS
        packet->checksum = packet->checksum * 33 + (uint32_t)previous;
#endif
    }
    packet->length = (size_t)(next - packet->bytes);
}

static void decode(const Packet *packet, int32_t readings[READINGS]) {
    const uint8_t *next = packet->bytes;
    int32_t level = 0;
    for (size_t i = 0; i < READINGS; i++) {
        uint32_t zigzag = 0;
        int shift = 0;
        do {
            zigzag |= (uint32_t)(*next & 0x7f) << shift;
            shift += 7;
        } while (*next++ & 0x80);
        level += zigzag & 1 ? -(int32_t)(zigzag >> 1) - 1 : (int32_t)(zigzag >> 1);
        readings[i] = level;
    }
}

int main(void) {
    static int32_t readings[READINGS], decoded[READINGS];
    static Packet packet;
    size_t total_bytes = 0;
    for (uint32_t batch = 0; batch < BATCHES; batch++) {
        read_sensor(batch, readings);
        encode(readings, &packet);
        decode(&packet, decoded);
        if (memcmp(readings, decoded, sizeof readings) != 0)
            return 1;
        total_bytes += packet.length;
    }
    printf("%zu bytes, checksum %08x\n", total_bytes, (unsigned)packet.checksum);
}
