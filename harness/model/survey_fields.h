// A survey's keys, listed once for both reading and writing.
#pragma once

#include "harness/model/json_fields.h"
#include "harness/model/survey.h"

namespace gpufault::model {

void fields(SurveyAnswer& entry, auto& field) {
  field("group", entry.group, codec::Required{});
  field("question", entry.question, codec::Required{});
  field("answer", entry.answer, codec::Required{});
  field("varies", entry.varies);
}

void fields(Survey& survey, auto& field) {
  field("format", survey.format, codec::Required{});
  field("complete", survey.complete, codec::Required{});
  field("stopped_because", survey.stopped_because);
  field("started", survey.started);
  field("environment", survey.environment, codec::Required{});
  field("processes", survey.processes);
  field("refusals", survey.refusals);
  field("xids", survey.xids);
  field("answers", survey.answers, codec::Required{});
}

}  // namespace gpufault::model
