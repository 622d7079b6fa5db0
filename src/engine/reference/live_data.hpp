// Answers the pipeline model as it runs, and keeps what it writes and counts.
#pragma once

#include "machine/present_data.hpp"

namespace pzsim {

class LiveData final : public PresentData {
public:
    using PresentData::PresentData;

    void set_next(CachedInstruction& next) { next_ = &next; }

    void write(Table table, Word index, Word value) override { entry(table, index) = value.handle; }
    bool decide(Word bit, Question question) override {
        next_->note_answer(question, bit.handle != 0);
        return bit.handle != 0;
    }
    void count(Event event) override { ++system_.hart.counts[size_t(event)]; }

private:
    CachedInstruction* next_ = nullptr;
};

} // namespace pzsim
