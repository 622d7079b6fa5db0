/* The pairing curves of MIRACL (k2.ecs, nk4.ecs and kw4.ecs), lowest word first. benchmarks/papers/pairing-curves.toml
 * has them in full, and the checks on the host work from that file alone. */
#include <pzsim/crypto.h>

static const PZ_NUMBER(k2_p, 16) = {0x67e80ed3, 0x83483f82, 0x715aa078, 0x56efbae8, 0x83d90a1e, 0x4636332e,
                                    0xa7e9cf64, 0xfb192333, 0xdb43706c, 0xac79f21d, 0x2fc383e1, 0x7ebe3a35,
                                    0x7ee382a5, 0xd2febe71, 0x2b424c09, 0x8d500649};
static const PZ_NUMBER(k2_a, 16) = {0x67e80ed0, 0x83483f82, 0x715aa078, 0x56efbae8, 0x83d90a1e, 0x4636332e,
                                    0xa7e9cf64, 0xfb192333, 0xdb43706c, 0xac79f21d, 0x2fc383e1, 0x7ebe3a35,
                                    0x7ee382a5, 0xd2febe71, 0x2b424c09, 0x8d500649};
static const PZ_NUMBER(k2_order, 16) = {0x00020001, 0x00000000, 0x00000000, 0x00000000, 0x80000000};
static const PZ_NUMBER(k2_exponent_0, 16) = {0x4a400ed4, 0x2d43ab02, 0xe57845f1, 0x76ffeff7, 0x4b9c1c1e, 0xf7fd948c,
                                             0xfd7809e7, 0xfdc7054a, 0xa5fd7ce2, 0x56849813, 0x1aa00c92, 0x00000001};
const pz_pairing_curve pz_curve_k2 = {2, 16, k2_p, k2_a, k2_order, {k2_exponent_0, NULL}, NULL};

static const PZ_NUMBER(nk4_p, 8) = {0xbf724b95, 0x322c1acc, 0x2d843f8c, 0x9a49fb4c,
                                    0x48ef513d, 0x9fb3b478, 0xef17ef09, 0xa1d05416};
static const PZ_NUMBER(nk4_a, 8) = {0xbf724b92, 0x322c1acc, 0x2d843f8c, 0x9a49fb4c,
                                    0x48ef513d, 0x9fb3b478, 0xef17ef09, 0xa1d05416};
static const PZ_NUMBER(nk4_order, 8) = {0x2c64c085, 0x909092cd, 0xbb8fcac5, 0x3a3e19a1, 0xd1231739, 0x00000004};
static const PZ_NUMBER(nk4_exponent_0, 8) = {0x388c800d, 0x240ed62b, 0xee903a71, 0x01c2ea23, 0x17d4c0cf, 0x000d46ac};
static const PZ_NUMBER(nk4_exponent_1, 8) = {0x337c1b11, 0xb387be35, 0x2197b72f};
static const PZ_NUMBER(nk4_frobenius, 8) = {0xe1c828a6, 0x6695f6b4, 0xc4602b22, 0x0f7ac0ed,
                                            0xe73fa517, 0x6f890b21, 0x77b2a0a7, 0x3d35a12e};
const pz_pairing_curve pz_curve_nk4 = {4, 8, nk4_p, nk4_a, nk4_order, {nk4_exponent_0, nk4_exponent_1}, nk4_frobenius};

static const PZ_NUMBER(kw4_p, 8) = {0xa074a7fd, 0x7ea8a0d0, 0x9486ddf3, 0xf99ffa5a,
                                    0x876b84d0, 0x484d2a49, 0xd7524925, 0x49249249};
static const PZ_NUMBER(kw4_a, 8) = {0xa074a7fa, 0x7ea8a0d0, 0x9486ddf3, 0xf99ffa5a,
                                    0x876b84d0, 0x484d2a49, 0xd7524925, 0x49249249};
static const PZ_NUMBER(kw4_order, 8) = {0xd49232d5, 0x75730dee, 0x6dd0d3e1, 0x3dcb08e5, 0xa7b96137, 0x00000011};
static const PZ_NUMBER(kw4_exponent_0, 8) = {0xa378efff, 0x3790dc8e, 0x453e098f, 0x3ff7cf95,
                                             0x37675237, 0x1b4ae5b7, 0xd32db6dc, 0x49249249};
static const PZ_NUMBER(kw4_exponent_1, 8) = {0x6e66f25f, 0x27f296db, 0x04249249};
static const PZ_NUMBER(kw4_frobenius, 8) = {0xdc60087c, 0x25a7eaf5, 0xf0966d9f, 0xddaf9ee5,
                                            0x6eb3a447, 0x529cad79, 0x721f986d, 0x03cab723};
const pz_pairing_curve pz_curve_kw4 = {4, 8, kw4_p, kw4_a, kw4_order, {kw4_exponent_0, kw4_exponent_1}, kw4_frobenius};
