#include "viewer/base/details.hpp"

#include "interop/src/text.hpp"
#include "kernels/src/compared_pair.hpp"
#include "viewer/base/action.hpp"
#include "viewer/base/json.hpp"

namespace cuscope {

using Json = CheckedJson;

const Details& detailsOf(const Part& part) {
    static const Details& usual = *new Details;
    return part.details ? *part.details : usual;
}

std::string jsonTextOf(const Details& details) {
    Json json{{"box_format", viewer::wordFor(details.boxFormat, boxFormatNames)},
              {"normalized", details.normalized},
              {"names", details.names},
              {"ticks", details.ticks},
              {"style", Json::object()},
              {"together", details.together},
              {"counts", details.counts}};
    for (const auto& [key, setting] : details.style.settings())
        json["style"][key] = std::visit([](const auto& value) { return Json(value); }, setting);
    if (const std::optional<Tolerance>& tolerance = details.tolerance)
        json["tolerance"] = {{"rtol", tolerance->rtol}, {"atol", tolerance->atol}, {"equal_nan", tolerance->equalNan}};
    if (details.isAskedFor) json["asked_for"] = true;
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::shared_ptr<const Details> parseDetails(std::string_view text) try {
    const Json json = Json::parse(text);
    Details details{viewer::choiceOf<BoxFormat>(json.at("box_format").get<std::string>(), boxFormatNames),
                    json.at("normalized")};
    json.at("together").get_to(details.together);
    json.at("names").get_to(details.names);
    json.at("ticks").get_to(details.ticks);
    json.at("counts").get_to(details.counts);
    details.isAskedFor = json.value("asked_for", false);
    if (const auto given = json.find("tolerance"); given != json.end())
        validate(details.tolerance.emplace(Tolerance{given->at("rtol"), given->at("atol"), given->at("equal_nan")}));
    for (const viewer::SettingRow& row : viewer::settingTable()) {
        const auto value = json.at("style").find(std::string(row.key));
        if (value == json.at("style").end()) continue;
        details.style.set(row.key,
                          value->is_string() ? viewer::Setting(value->get<std::string>()) : value->get<double>());
    }
    return std::make_shared<Details>(std::move(details));
} catch (const Json::exception& error) {
    throw InputError(concat("a frame's details are damaged: ", error.what()));
}

void addTicks(Details& details, const Part& part, std::string_view axis, const std::vector<std::string>& texts) {
    bool isUsed = false;
    for (std::size_t i = 0; i < part.axes.names.size(); ++i) {
        const bool isMeant = axis.empty() ? part.axes.names[i] != "c" : part.axes.names[i] == axis;
        if (!isMeant || part.tensor.shape[i] != std::ssize(texts)) continue;
        details.ticks[i] = texts;
        isUsed = true;
    }
    if (isUsed) return;
    throw InputError(concat("ticks: ", shapeText(part.tensor), " as ", part.axes.text(), " has no axis ", axis,
                            axis.empty() ? "" : " ", "of length ", texts.size()));
}

}  // namespace cuscope
