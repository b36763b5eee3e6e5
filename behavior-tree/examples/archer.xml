<root BTCPP_format="4" main_tree_to_execute="Archer">
  <BehaviorTree ID="Archer">
    <Fallback>
      <SubTree ID="Shoot" quiver="{arrows}" _failureIf="arrows == 0"/>
      <Sequence name="restock">
        <Say text="Out of arrows!"/>
        <Sleep msec="1000" _onSuccess="arrows = 2"/>
      </Sequence>
    </Fallback>
  </BehaviorTree>

  <BehaviorTree ID="Shoot">
    <Sequence>
      <Script code="quiver -= 1; call := 'Loose! ' .. quiver .. ' left.'"/>
      <Say text="{call}"/>
    </Sequence>
  </BehaviorTree>
</root>
